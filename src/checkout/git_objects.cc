#include "checkout/git_objects.h"

#include <algorithm>
#include <utility>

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

GitTree::GitTree(const Git& git, const std::string& commit)
    : listing_(git.require({"ls-tree", "-r", "-z", "--full-tree", commit})) {
  const auto missing = missing_objects(git, commit);
  const auto lines = nul_separated(listing_);
  entries_.reserve(lines.size());
  // Each line is "MODE TYPE ID\tPATH", and the mode of a regular file starts with 100.
  constexpr std::size_t k_before_id = std::string_view("100644 blob ").size();
  for (const auto line : lines) {
    if (!line.starts_with("100")) continue;
    const auto head = before_first(line, "\t");
    const auto blob = head.substr(k_before_id);
    if (!sorted_contains(missing, blob)) entries_.push_back({.path = line.substr(head.size() + 1), .blob = blob});
  }
}

std::string_view GitTree::blob_of(std::string_view path) const {
  const auto entry = std::ranges::lower_bound(entries_, path, {}, &Entry::path);
  return entry != entries_.end() && entry->path == path ? entry->blob : "";
}

void BlobBatch::add(std::string_view object, Receiver receiver) {
  // A name with a line break cannot be asked for, and an empty line is answered as missing.
  objects_.append(object.contains('\n') ? "" : object).append("\n");
  receivers_.push_back(std::move(receiver));
}

void BlobBatch::read(const Git& git, std::size_t largest) const {
  if (receivers_.empty()) return;
  // The sizes are asked for first, so that a huge file is never loaded.
  const std::string sizes =
      git.require({"cat-file", "--buffer", "--batch-check=%(objecttype) %(objectname) %(objectsize)"}, objects_);
  const auto lines = lines_of(sizes);
  if (lines.size() != receivers_.size()) throw Error("{}: git cat-file was cut short", git.directory());

  std::vector<std::pair<const Receiver*, std::size_t>> waiting;
  std::string waiting_ids;
  std::size_t waiting_bytes = 0;
  const auto read_waiting = [&] {
    const std::string contents =
        git.require({"cat-file", "--buffer", "--batch=%(objecttype)"}, std::exchange(waiting_ids, {}));
    constexpr std::size_t k_header = std::string_view("blob\n").size();
    std::size_t at = 0;
    for (const auto& [receiver, size] : std::exchange(waiting, {})) {
      if (at + k_header + size > contents.size()) throw Error("{}: git cat-file was cut short", git.directory());
      (*receiver)(std::string_view(contents).substr(at + k_header, size));
      at += k_header + size + 1;
    }
    waiting_bytes = 0;
  };
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const auto fields = split(lines[n], " ");
    const auto size = static_cast<std::size_t>(parse_integer(fields.back()).value_or(-1));
    if (fields.front() != "blob" || size > largest) {
      receivers_[n]("");
      continue;
    }
    waiting.emplace_back(&receivers_[n], size);
    waiting_ids.append(fields[1]).append("\n");
    waiting_bytes += size;
    if (waiting_bytes > k_bytes_at_a_time) read_waiting();
  }
  if (!waiting.empty()) read_waiting();
}

}  // namespace smart_tests
