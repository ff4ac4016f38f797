#include "evidence/import_resolver.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <utility>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

// So many paths with the same last segment are compared one by one.
constexpr std::uint32_t k_few_paths = 8;

bool ends_in_segments(std::string_view path, std::string_view suffix) {
  return path.ends_with(suffix) && (path.size() == suffix.size() || path[path.size() - suffix.size() - 1] == '/');
}

// Whether `normal_path` might change it.
bool may_be_abnormal(std::string_view path) {
  char previous = '/';
  for (const char letter : path) {
    if (letter == '.' || letter == '\\' || (letter == '/' && previous == '/')) return true;
    previous = letter;
  }
  return previous == '/';
}

std::string_view without_extension(std::string_view path) {
  return path.substr(0, base_name(path).contains('.') ? path.rfind('.') : path.size());
}

// Python's `import json` does not mean a json.py inside some other package.
bool is_hidden_in_package(const FileTable& files, std::string_view import, FileId importer, FileId file) {
  if (import.contains('/')) return false;
  const std::string& path = files[file].path;
  if (!path.ends_with(".py") || without_extension(base_name(path)) != import || !path.contains('/') ||
      folder_of(path) == folder_of(files[importer].path))
    return false;
  const auto package = files.find(std::string(folder_of(path)) + "/__init__.py");
  return package && !files[*package].is_only_in_change;
}

}  // namespace

ImportResolver::ImportResolver(const FileTable& files) : files_(files), aliases_(files) {
  std::vector<ImportPath> paths;
  paths.reserve(2 * files.size());
  for (const FileId file : files.ids()) {
    const auto add = [&](std::string_view text) {
      if (!base_name(text).empty())
        paths.push_back({.text = text, .file = file, .is_only_in_change = files[file].is_only_in_change});
    };
    const auto bare = without_extension(files[file].path);
    add(bare);
    // These files are imported by the name of their folder.
    if (contains(std::array{"__init__"sv, "index"sv, "mod"sv}, base_name(bare))) add(folder_of(bare));
  }

  // Each pair is the number of a suffix and that of a path which has it.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  pairs.reserve(paths.size());
  suffixes_.reserve(paths.size());
  index_.reserve(paths.size());
  constexpr std::size_t k_ahead = 8;
  for (std::uint32_t n = 0; n < paths.size(); ++n) {
    if (n + k_ahead < paths.size()) prefetch(paths[n + k_ahead].text);
    pairs.emplace_back(count_suffix(base_name(paths[n].text)), n);
  }
  for (std::uint32_t n = 0; n < paths.size(); ++n) {
    if (suffixes_[pairs[n].first].count <= k_few_paths) continue;
    for (auto text = paths[n].text; text.contains('/'); text.remove_prefix(text.find('/') + 1))
      pairs.emplace_back(count_suffix(text), n);
  }
  std::uint32_t total = 0;
  for (auto& suffix : suffixes_) suffix.first = std::exchange(total, total + suffix.count);
  paths_by_suffix_.resize(total);
  std::vector<std::uint32_t> filled(suffixes_.size());
  for (const auto& [suffix, path] : pairs) paths_by_suffix_[suffixes_[suffix].first + filled[suffix]++] = paths[path];
}

std::uint32_t ImportResolver::count_suffix(std::string_view text) {
  const Suffix* known = find_suffix(text);
  const auto number = static_cast<std::uint32_t>(known != nullptr ? known - suffixes_.data() : std::ssize(suffixes_));
  if (known == nullptr) {
    index_.add(stable_hash(text), number);
    suffixes_.push_back({.text = text});
  }
  ++suffixes_[number].count;
  return number;
}

const ImportResolver::Suffix* ImportResolver::find_suffix(std::string_view text) const {
  const auto found = index_.find(stable_hash(text), [&](std::uint32_t each) { return suffixes_[each].text == text; });
  return found ? &suffixes_[*found] : nullptr;
}

void ImportResolver::prefetch(std::string_view import) const {
  index_.prefetch(stable_hash(base_name(import)));
}

// It stops as soon as there are too many to choose from.
void ImportResolver::collect_candidates(std::string_view suffix) {
  candidates_.clear();
  const Suffix* found = find_suffix(base_name(suffix));
  if (found != nullptr && found->count > k_few_paths) found = find_suffix(suffix);
  if (found == nullptr) return;
  std::size_t present = 0;
  for (const auto& path : std::span(paths_by_suffix_).subspan(found->first, found->count)) {
    if (!ends_in_segments(path.text, suffix) || (only_present_files_ && path.is_only_in_change)) continue;
    candidates_.push_back(path);
    met_file_only_in_change_ |= path.is_only_in_change;
    if (!path.is_only_in_change && ++present > k_most_namesakes) return;
  }
}

std::optional<FileId> ImportResolver::nearest(std::string_view suffix) {
  // TypeScript imports `a.service.ts` as `a.service`, but `a.ts` as `a.js`, so both readings are tried.
  collect_candidates(suffix);
  if (candidates_.empty() && suffix.contains('.')) collect_candidates(without_extension(suffix));
  if (candidates_.size() == 1) return candidates_.front().file;
  const auto present = std::ranges::count(candidates_, false, &ImportPath::is_only_in_change);
  if (candidates_.empty() || std::cmp_greater(present, k_most_namesakes)) return std::nullopt;
  const std::string& from = files_[importer_].path;
  const auto closeness = [&](const ImportPath& candidate) {
    const std::string& path = files_[candidate.file].path;
    return std::tuple(candidate.file != importer_, path.ends_with(suffix), is_source_file(path),
                      std::ranges::mismatch(path, from).in1 - path.begin(), -std::ssize(path));
  };
  return std::ranges::max(candidates_, {}, closeness).file;
}

std::optional<FileId> ImportResolver::beside_importer(std::string_view import) {
  // The usual leading dots are followed here, since normalising a whole path is slow.
  auto folder = folder_of(files_[importer_].path);
  if (import.starts_with("./")) import.remove_prefix(2);
  for (; import.starts_with("../") && !folder.empty() && !folder.ends_with(".."); import.remove_prefix(3))
    folder = folder_of(folder);
  std::string path;
  path.reserve(folder.size() + import.size() + 1);
  path.append(folder).append(folder.empty() ? "" : "/").append(import);
  if (may_be_abnormal(import)) path = normal_path(folder.empty() ? "./" + path : path);
  return nearest(path.empty() ? "index"sv : path);
}

// `@acme/ui` may be a package of the same monorepo.
std::optional<FileId> ImportResolver::in_workspace_package(std::string_view import) {
  const auto parts = split(import, "/");
  if (parts[0].size() == 1) return std::nullopt;
  const auto inner = import.substr(parts[0].size() + 1 + parts[1].size());
  for (const auto& suffix : {fmt::format("{}/src{}", parts[1], inner), fmt::format("packages/{}{}", parts[1], inner),
                             fmt::format("libs/{}{}", parts[1], inner)}) {
    if (const auto found = nearest(suffix)) return found;
  }
  return std::nullopt;
}

std::optional<FileId> ImportResolver::best_match(std::string_view import) {
  if (import.starts_with('.')) return beside_importer(import);
  if (import.starts_with('/') || import.starts_with("$lib")) return nearest(import.substr(1));
  if (const auto found = nearest(import)) return found;
  // Too many files have this name, but one of them may be beside the importer.
  if (!candidates_.empty() || may_be_abnormal(import)) {
    if (const auto found = beside_importer(import)) return found;
  }
  if (!import.contains('/')) return std::nullopt;
  if (const auto found = import.starts_with('@') ? in_workspace_package(import) : std::nullopt) return found;
  // The first segment may be an alias for a folder, such as `@` or `crate`.
  const auto below = import.substr(import.find('/') + 1);
  const bool aliased = below.contains('/') || contains(std::array{"@"sv, "~"sv, "crate"sv}, before_first(import, "/"));
  if (const auto found = aliased ? nearest(below) : std::nullopt) return found;
  // The last segment may be a name inside the file.
  const auto module = folder_of(import.starts_with("crate/") ? below : import);
  return module.contains('/') || import.starts_with("crate/") ? nearest(module) : std::nullopt;
}

void ImportResolver::add_aliased_files(std::string_view import, std::vector<FileId>& found) const {
  for (const auto& path : aliases_.paths_for(import, files_[importer_].path)) {
    for (const auto wanted : {std::string_view(path), without_extension(path)}) {
      // A path from an alias is whole, so a file that merely ends in it is another one.
      for (const FileId file : files_.starting_with(fmt::format("{}.", wanted))) {
        if (without_extension(files_[file].path) == wanted) found.push_back(file);
      }
    }
    std::ranges::copy(files_.starting_with(path.empty() ? "index." : path + "/index."), std::back_inserter(found));
  }
}

void ImportResolver::resolve(std::string_view import, FileId importer, std::vector<FileId>& found) {
  importer_ = importer;
  met_file_only_in_change_ = false;
  if (!aliases_.empty() && !import.starts_with('.') && is_web_source(files_[importer].path))
    add_aliased_files(import, found);
  for (const bool only_present_files : {false, true}) {
    only_present_files_ = only_present_files;
    const auto file = best_match(import);
    if (file && !is_hidden_in_package(files_, import, importer, *file)) found.push_back(*file);
    if (!met_file_only_in_change_) return;
  }
}

}  // namespace smart_tests
