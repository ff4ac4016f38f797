#include "checkout/git_objects.h"

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_bytes_at_a_time = 16 << 20;

std::vector<std::string> missing_objects(const Git& git, const std::string& commit) {
  std::vector<std::string> ids;
  if (!git.is_partial()) return ids;
  const std::string listing = git.require({"rev-list", "--objects", "--quiet", "--missing=print", "--no-walk", commit});
  for (const auto line : lines_of(listing)) {
    if (line.starts_with('?')) ids.emplace_back(line.substr(1));
  }
  sort_unique(ids);
  return ids;
}

}  // namespace

std::vector<TreeEntry> tree_of(const Git& git, const std::string& commit) {
  const auto missing = missing_objects(git, commit);
  const std::string listing = git.require({"ls-tree", "-r", "-z", "--full-tree", commit});
  std::vector<TreeEntry> entries;
  // "MODE TYPE ID\tPATH"
  for (const auto line : nul_separated(listing)) {
    const auto head = before_first(line, "\t");
    if (head.starts_with("100") && !sorted_contains(missing, after_last(head, " ")))
      entries.push_back(
          {.path = std::string(line.substr(head.size() + 1)), .blob = std::string(after_last(head, " "))});
  }
  return entries;
}

void read_blobs(const Git& git, std::span<const std::string> objects, std::size_t largest,
                const std::function<void(std::size_t, std::string_view)>& take) {
  if (objects.empty()) return;
  std::string names;
  for (const auto& object : objects) names.append(object.contains('\n') ? "" : object).append("\n");
  const std::string sizes = git.require({"cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize)"}, names);

  std::vector<std::pair<std::size_t, std::size_t>> waiting;  // Index and size.
  std::string ids;
  std::size_t bytes = 0;
  const auto flush = [&] {
    const std::string contents = git.require({"cat-file", "--batch=%(objecttype)"}, std::exchange(ids, {}));
    constexpr std::size_t k_header = std::string_view("blob\n").size();
    std::size_t at = 0;
    for (const auto& [index, size] : std::exchange(waiting, {})) {
      if (at + k_header + size > contents.size()) throw Error("{}: git cat-file was cut short", git.directory());
      take(index, std::string_view(contents).substr(at + k_header, size));
      at += k_header + size + 1;
    }
    bytes = 0;
  };
  const auto lines = lines_of(sizes);
  for (std::size_t index = 0; index < std::min(lines.size(), objects.size()); ++index) {
    const auto fields = split(lines[index], " ");
    const auto size = static_cast<std::size_t>(parse_integer(fields.back()).value_or(-1));
    if (fields.front() != "blob" || size > largest) continue;
    waiting.emplace_back(index, size);
    ids.append(fields[1]).append("\n");
    bytes += size;
    if (bytes > k_bytes_at_a_time) flush();
  }
  if (!waiting.empty()) flush();
}

std::vector<std::vector<std::string>> files_of_commits(const Git& git, const std::string& commit, std::size_t count) {
  // Plumbing, which no setting of the user's changes. A root, or the edge of a shallow clone, shows no files.
  const auto hashes = git.run({"rev-list", "--no-merges", fmt::format("--max-count={}", count), commit, "--"});
  const auto log = git.run({"diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames"}, hashes.output);
  return log.exit_code == 0 ? parse_commit_files(log.output) : std::vector<std::vector<std::string>>();
}

}  // namespace smart_tests
