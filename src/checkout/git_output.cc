#include "checkout/git_output.h"

#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

template <typename Items>
auto& entry(Items& items, std::size_t index) {
  if (index >= items.size()) throw Error("Git's output is cut short");
  return items[index];
}

void add_file(Change& change, const std::string& path, bool deleted) {
  change.paths.push_back(path);
  if (deleted) change.deleted.push_back(path);
}

void add_rename(Change& change, const std::string& from, const std::string& to) {
  add_file(change, from, true);
  add_file(change, to, false);
  change.renames.push_back({.to = to, .from = from});
}

Change sorted(const Change& found) {
  Change change;
  change.include(found);
  return change;
}

}  // namespace

std::vector<std::string_view> nul_separated(std::string_view output) {
  auto fields = split(output, std::string_view("\0", 1));
  fields.pop_back();
  return fields;
}

std::string path_in(std::string_view folder, std::string_view path) {
  return folder.empty() ? std::string(path) : fmt::format("{}/{}", folder, path);
}

// Each entry is a status and a path, followed for a rename by the new path.
Change parse_name_status(std::string_view output, std::string_view folder) {
  const auto fields = nul_separated(output);
  Change change;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const auto status = fields[at];
    const std::string path = path_in(folder, entry(fields, ++at));
    if (status.starts_with('R')) {
      add_rename(change, path, path_in(folder, entry(fields, ++at)));
    } else {
      add_file(change, path, status == "D");
    }
  }
  return sorted(change);
}

// Each entry is "XY path", followed for a rename or copy by the old path.
Change parse_status(std::string_view output, std::string_view folder) {
  const auto fields = nul_separated(output);
  Change change;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const auto code = fields[at].substr(0, 2);
    const std::string path = path_in(folder, fields[at].substr(std::min<std::size_t>(3, fields[at].size())));
    if (code == "??" && !is_source_file(path)) continue;
    add_file(change, path, code.contains('D'));
    if (code.contains('C')) ++at;
    if (code.contains('R')) add_rename(change, path_in(folder, entry(fields, ++at)), path);
  }
  return sorted(change);
}

std::vector<std::string> parse_commit_files(std::string_view output) {
  std::vector<std::string> commits;
  const auto fields = nul_separated(output);
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (fields[at].starts_with(':')) {
      entry(commits, commits.size() - 1).append(entry(fields, ++at)).push_back('\0');
    } else {
      commits.emplace_back();
    }
  }
  return commits;
}

// For each pair Git prints the commit, then ":modes hashes STATUS" and a path for each file, then their counts.
void parse_changes(std::string_view output, const std::vector<Parent*>& parents) {
  const auto fields = nul_separated(output);
  std::size_t started = 0;
  std::size_t counted_files = 0;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const auto line = fields[at];
    if (line.starts_with(':')) {
      const std::string path(entry(fields, ++at));
      entry(parents, started - 1)
          ->changes.push_back(
              {.path = line.ends_with('A') ? k_no_file : path, .path_to = line.ends_with('D') ? k_no_file : path});
    } else if (line.contains('\t')) {
      read_line_counts(line, entry(entry(parents, started - 1)->changes, counted_files++));
    } else {
      ++started;
      counted_files = 0;
    }
  }
}

void read_line_counts(std::string_view line, FileChange& change) {
  const auto parts = split(line, "\t");
  change.lines_added = parse_integer(parts[0]).value_or(0);
  change.lines_deleted = parts.size() > 1 ? parse_integer(parts[1]).value_or(0) : 0;
}

std::string unquoted_path(std::string_view name) {
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"')) return std::string(name);
  std::string path;
  for (name = name.substr(1, name.size() - 2); !name.empty(); name.remove_prefix(1)) {
    if (name.front() != '\\' || name.size() == 1) {
      path += name.front();
    } else if (name.size() > 3 && name[1] >= '0' && name[1] <= '3') {
      path += static_cast<char>(((name[1] - '0') * 64) + ((name[2] - '0') * 8) + (name[3] - '0'));
      name.remove_prefix(3);
    } else {
      name.remove_prefix(1);
      const auto letter = std::string_view("abtnvfr").find(name.front());
      path += letter == std::string_view::npos ? name.front() : static_cast<char>('\a' + letter);
    }
  }
  return path;
}

}  // namespace smart_tests
