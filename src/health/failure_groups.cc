#include "health/failure_groups.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "health/error_text.h"
#include "health/periods.h"

namespace smart_tests {
namespace {

// Lower is more urgent.
int urgency_of(const JudgedCase* failure) {
  if (failure->quarantined) return 3;
  if (failure->onset.kind == Onset::Kind::is_new) return 0;
  return failure->onset.is_inherited() ? 2 : 1;
}

}  // namespace

std::vector<FailureGroup> group_failures(std::span<const JudgedCase> failures) {
  std::map<std::string, FailureGroup> by_message;
  for (const auto& failure : failures) {
    const std::string line = error_line(failure.errors, failure.path);
    auto& [shared, group] = *by_message.try_emplace(masked(line), FailureGroup{.message = line}).first;
    if (group.message != line) group.message = shared;
    group.cases.push_back(&failure);
  }
  std::vector<FailureGroup> groups;
  groups.reserve(by_message.size());
  for (auto& [message, group] : by_message) {
    std::ranges::stable_sort(group.cases, {}, urgency_of);
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, {}, [](const FailureGroup& group) {
    return std::pair(urgency_of(group.cases.front()), -std::ssize(group.cases));
  });
  return groups;
}

std::string describe(const Onset& onset, std::string (*quote)(std::string_view)) {
  if (onset.kind == Onset::Kind::unknown) return "no result on the base";
  if (onset.kind == Onset::Kind::is_new) return "new";
  return fmt::format("{} build {}{}{}",
                     onset.is_inherited() ? "failing since" : "no result on the base; last passed in",
                     quote != nullptr ? quote(onset.build) : onset.build,
                     is_dated(onset.time.value_or(0)) ? ", of " + date_of(onset.time.value_or(0)) : "",
                     onset.kind == Onset::Kind::long_inherited ? ", or longer" : "");
}

}  // namespace smart_tests
