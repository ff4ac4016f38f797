#include "predict/history.h"

#include <algorithm>
#include <bit>

#include "base/sections.h"

namespace smart_tests {

std::optional<std::uint32_t> TestStats::runs_since_failure() const {
  if (recent_failures != 0) return std::countr_zero(recent_failures);
  if (older_failure != 0) return runs - older_failure;
  return std::nullopt;
}

const FlavorStats* TestStats::in(std::optional<FlavorIndex> flavor) const {
  const auto found = std::ranges::find_if(flavors, [&](const FlavorStats& stats) { return stats.flavor == flavor; });
  return found != flavors.end() ? &*found : nullptr;
}

namespace {

void for_each_section(auto& history, auto& tests, const auto& visit) {
  visit("builds", history.builds);
  visit("flavors", history.flavors);
  visit("failed_runs", history.failed_runs);
  visit("breaks", history.breaks);
  visit("episodes", history.episodes);
  visit("loads", history.loads);
  visit("model", history.model);
  visit("tests", tests);
}

}  // namespace

History History::unpacked(std::string_view bytes) {
  History history;
  SectionReader reader(bytes);
  for_each_section(history, history.tests_, [&](const char* name, auto& value) { reader.get(name, value); });
  for (TestIndex index = 0; index < history.tests_.size(); ++index)
    history.index_.add(history.tests_[index].path, index);
  return history;
}

std::vector<FlavorHistory> History::unpacked_flavors(std::string_view bytes) {
  return SectionReader(bytes).get<std::vector<FlavorHistory>>("flavors");
}

std::string History::packed() const {
  SectionWriter writer;
  for_each_section(*this, tests_, [&](const char* name, const auto& value) { writer.put(name, value); });
  return writer.blob();
}

std::optional<TestIndex> History::index_of(const TestPath& path, const Change& change) const {
  const auto own = index_of(path);
  if (own || change.renames.empty()) return own;
  const std::string file = path.file();
  const auto rename = std::ranges::lower_bound(change.renames, file, {}, &Rename::to);
  if (rename == change.renames.end() || rename->to != file) return std::nullopt;
  return index_of(path.moved_to(rename->from));
}

TestIndex History::add(TestStats stats) {
  const auto index = static_cast<TestIndex>(tests_.size());
  index_.add(stats.path, index);
  tests_.push_back(std::move(stats));
  return index;
}

void History::rename(std::span<const std::pair<TestIndex, TestPath>> renames) {
  if (renames.empty()) return;
  for (const auto& [index, path] : renames) tests_[index].path = path;
  index_ = {};
  for (TestIndex index = 0; index < tests_.size(); ++index) index_.add(tests_[index].path, index);
}

std::optional<FlavorIndex> History::flavor_index(std::string_view label) const {
  const auto found = std::ranges::find(flavors, label, &FlavorHistory::label);
  if (found == flavors.end()) return std::nullopt;
  return static_cast<FlavorIndex>(found - flavors.begin());
}

FlavorIndex History::add_flavor(std::string_view label) {
  if (const auto known = flavor_index(label)) return *known;
  flavors.push_back({.label = std::string(label)});
  return static_cast<FlavorIndex>(flavors.size() - 1);
}

std::span<const TestIndex> History::red_on(std::string_view line, std::string_view flavor) const {
  const auto index = flavor_index(flavor);
  if (!index) return {};
  const auto& lines = flavors[*index].red_lines;
  const auto found = std::ranges::find(lines, line, &BranchFailures::line);
  if (found == lines.end()) return {};
  return found->tests;
}

}  // namespace smart_tests
