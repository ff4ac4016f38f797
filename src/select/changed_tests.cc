#include "select/changed_tests.h"

#include <algorithm>
#include <deque>

#include "base/error.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "domain/file_names.h"
#include "domain/test_patterns.h"

namespace smart_tests {
namespace {

constexpr std::uint32_t k_none = UINT32_MAX;

// The shortest way from a file to a changed one.
struct Way {
  std::uint32_t changed = k_none;
  std::uint32_t next = k_none;
  std::uint32_t page = k_none;  // The first that is visited on the way.
};

// A Python package's own file runs whenever anything in the package is imported.
std::vector<std::uint32_t> starts_of(const SourceMap& map, const MappedFile& changed) {
  std::vector starts{static_cast<std::uint32_t>(&changed - map.files.data())};
  if (base_name(changed.path) != "__init__.py") return starts;
  const std::string folder = changed.path.substr(0, changed.path.size() - base_name(changed.path).size());
  for (auto file = std::ranges::lower_bound(map.files, folder, {}, &MappedFile::path);
       file != map.files.end() && file->path.starts_with(folder); ++file) {
    if (file->path.ends_with(".py")) starts.push_back(static_cast<std::uint32_t>(file - map.files.begin()));
  }
  return starts;
}

std::vector<Way> ways_to(const SourceMap& map, std::span<const std::string> changed) {
  std::vector<std::vector<std::pair<std::uint32_t, bool>>> users(map.files.size());
  for (std::uint32_t user = 0; user < map.files.size(); ++user) {
    for (const auto used : map.files[user].uses) users.at(used).emplace_back(user, false);
    for (const auto page : map.files[user].visits) users.at(page).emplace_back(user, true);
  }
  std::vector<Way> ways(map.files.size());
  std::deque<std::uint32_t> waiting;
  const auto reach = [&](std::uint32_t file, Way way) {
    if (ways[file].changed != k_none) return;
    ways[file] = way;
    waiting.push_back(file);
  };
  for (const auto& path : changed) {
    const MappedFile* file = map.find(path);
    const auto starts = file != nullptr ? starts_of(map, *file) : std::vector<std::uint32_t>();
    for (const auto start : starts) reach(start, {.changed = starts.front()});
  }
  for (; !waiting.empty(); waiting.pop_front()) {
    const std::uint32_t file = waiting.front();
    for (const auto& [user, visits] : users[file])
      reach(user, {.changed = ways[file].changed, .next = file, .page = visits ? file : ways[file].page});
  }
  return ways;
}

std::string reason_for(const Way& way, const SourceMap& map) {
  const std::string& changed = map.files[way.changed].path;
  if (way.page == way.changed) return fmt::format("visits the page of {}, which changed", changed);
  if (way.page != k_none)
    return fmt::format("visits the page of {}, which uses {}, which changed", map.files[way.page].path, changed);
  if (way.next == way.changed || way.next == k_none) return fmt::format("imports {}, which changed", changed);
  return fmt::format("imports {} through {}, and that changed", changed, map.files[way.next].path);
}

// Of the files that some test depends on.
std::vector<bool> used_by_tests(const SourceMap& map, std::span<const std::vector<const MappedFile*>> files) {
  std::vector<bool> used(map.files.size());
  std::vector<const MappedFile*> waiting;
  for (const auto& own : files) append(waiting, own);
  while (!waiting.empty()) {
    const MappedFile* file = waiting.back();
    waiting.pop_back();
    if (used[file - map.files.data()]) continue;
    used[file - map.files.data()] = true;
    for (const auto* links : {&file->uses, &file->visits}) {
      for (const auto index : *links) waiting.push_back(&map.files.at(index));
    }
  }
  return used;
}

// Gives the changed files that a rule speaks for, sorted.
std::vector<std::string> apply_path_rules(const Plan& plan, const PatternTable& rules,
                                          std::span<const std::string> changed, std::vector<std::string>& reasons) {
  std::vector<std::string> ruled;
  for (const auto& rule : rules) {
    const std::size_t before = ruled.size();
    std::ranges::copy_if(changed, std::back_inserter(ruled), [&](const std::string& path) {
      return path == rule.first || path_rule_matches(rule.first, path);
    });
    if (ruled.size() == before) continue;
    const TestPatterns tests(rule.second);
    bool leads_somewhere = tests.empty();
    for (const Rank rank : plan.all()) {
      if (tests.touching(plan.tests[rank].path).empty()) continue;
      reasons[rank] = fmt::format("a path rule ties it to {}, which changed", ruled[before]);
      leads_somewhere = true;
    }
    if (!leads_somewhere) ruled.resize(before);
  }
  sort_unique(ruled);
  return ruled;
}

}  // namespace

ChangedTests changed_tests(const Plan& plan, std::span<const std::vector<const MappedFile*>> files,
                           const SourceMap& map, std::span<const std::string> changed) {
  ChangedTests found{.reasons = std::vector<std::string>(plan.tests.size())};
  auto mapped = apply_path_rules(plan, map.rules.paths, changed, found.reasons);
  const auto ways = ways_to(map, changed);
  for (const Rank rank : plan.all()) {
    std::string& reason = found.reasons[rank];
    for (const MappedFile* file : files[rank]) {
      if (const Way& way = ways[file - map.files.data()]; way.changed != k_none) reason = reason_for(way, map);
    }
    const std::string own = files[rank].size() == 1 ? files[rank].front()->path : plan.tests[rank].path.file();
    if (sorted_contains(changed, own)) {
      reason = "its own file changed";
      mapped.push_back(own);
    }
    if (reason.empty() && files[rank].empty() && !changed.empty())
      reason = "its source was not found, so any change may reach it";
  }
  sort_unique(mapped);
  const auto used = used_by_tests(map, files);
  std::ranges::copy_if(changed, std::back_inserter(found.unmapped), [&](const std::string& path) {
    const MappedFile* file = map.find(path);
    const auto is_used = [&](std::uint32_t index) { return used[index]; };
    return !sorted_contains(mapped, path) && (file == nullptr || std::ranges::none_of(starts_of(map, *file), is_used));
  });
  return found;
}

}  // namespace smart_tests
