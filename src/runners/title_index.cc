#include "runners/title_index.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/file_summary.h"
#include "evidence/source_lines.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// A title that is in more files than this is ignored, because it does not help to tell them apart.
constexpr std::size_t k_most_holders = 50;
constexpr std::size_t k_longest_title = 1000;

void add_quoted(std::string_view line, std::vector<std::string>& titles) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (quote == 0 && std::string_view("'\"`").contains(line[at])) {
      quote = line[at];
      titles.emplace_back();
    } else if (line[at] == quote) {
      quote = 0;
    } else if (quote != 0) {
      if (line[at] == '\\' && at + 1 < line.size()) ++at;
      titles.back() += line[at];
    }
  }
}

std::vector<std::string> titles_in(const std::string& file, std::string_view text) {
  std::vector<std::string> titles;
  for (const auto whole : lines_of(text)) {
    const auto line = trim(whole);
    if (file.ends_with(".feature")) {
      if (line.contains(':')) titles.emplace_back(trim(line.substr(line.find(':') + 1)));
      continue;
    }
    add_quoted(line, titles);
    titles.emplace_back(line.starts_with("class ") ? after_last(before_first(line.substr(6), " "), "::")
                                                   : defined_name(line));
  }
  sort_unique(titles);
  return titles;
}

}  // namespace

void TitleIndex::load() {
  if (!lister_) return;
  files_ = std::exchange(lister_, {})();
  sort_unique(files_);
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    const std::string path = workspace_.absolute(files_[file]);
    std::error_code absent;
    if (std::filesystem::file_size(path, absent) > k_largest_source) continue;
    for (auto& title : titles_in(path, read_bytes(open_for_reading(path).get(), path))) {
      if (!title.empty()) holders_[std::move(title)].push_back(file);
    }
  }
}

std::span<const std::uint32_t> TitleIndex::holders_of(std::string_view title) {
  load();
  const auto found = holders_.find(trim(title));
  if (found == holders_.end() || found->second.size() > k_most_holders) return {};
  return found->second;
}

std::vector<std::string> TitleIndex::files_with(std::string_view title) {
  std::vector<std::string> files;
  for (const auto file : holders_of(title)) files.push_back(files_[file]);
  return files;
}

std::vector<std::string> TitleIndex::files_of_suite(std::string_view suite, std::span<const std::string> cases) {
  std::map<std::uint32_t, std::size_t> letters;
  std::size_t all_letters = 0;
  for (const auto& whole : cases) {
    const auto name = std::string_view(whole).substr(0, k_longest_title);
    // For each file, find the longest start and the longest end of the name that are titles in it. These are the
    // outermost title and the case's own title.
    std::map<std::uint32_t, std::pair<std::size_t, std::size_t>> ends;
    for (const auto file : holders_of(name)) ends[file].second = name.size();
    for (auto space = name.find(' '); space != std::string_view::npos; space = name.find(' ', space + 1)) {
      for (const auto file : holders_of(name.substr(0, space))) ends[file].first = space;
      for (const auto file : holders_of(name.substr(space)))
        ends[file].second = std::max(ends[file].second, name.size() - space);
    }
    for (const auto& [file, found] : ends) letters[file] += std::min(name.size(), found.first + found.second);
    all_letters += name.size();
  }
  for (const auto file : holders_of(suite)) letters[file] += all_letters / 4;
  std::size_t most = all_letters / 4;
  for (const auto& [file, count] : letters) most = std::max(most, count);
  std::vector<std::string> best;
  for (const auto& [file, count] : letters) {
    if (count == most) best.push_back(files_[file]);
  }
  return best;
}

}  // namespace smart_tests
