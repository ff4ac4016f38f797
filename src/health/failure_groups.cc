#include "health/failure_groups.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {

std::string normal_message(std::string_view errors) {
  static const RE2 k_temporary(R"((?:/tmp|/var/folders)/[^\s'":]+)");
  static const RE2 k_id(R"(0x[0-9a-fA-F]+|\b[0-9a-f]{8}(?:-?[0-9a-f]{4,})*\b|@[0-9a-f]{5,8}\b|\d+(?:[.,:-]\d+)*)");
  static const RE2 k_space(R"(\s+)");
  auto lines = lines_of(errors);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  if (lines.empty()) return "(no message)";
  // Python puts the message last.
  std::string message =
      valid_utf8(trim(lines.front().starts_with("Traceback") ? lines.back() : lines.front()).substr(0, 300));
  RE2::GlobalReplace(&message, k_temporary, "…");
  RE2::GlobalReplace(&message, k_id, "#");
  RE2::GlobalReplace(&message, k_space, " ");
  return message;
}

std::vector<FailureGroup> group_failures(std::span<const JudgedCase> failures) {
  std::map<std::string, std::vector<const JudgedCase*>> by_message;
  for (const auto& failure : failures) by_message[normal_message(failure.errors)].push_back(&failure);
  std::vector<FailureGroup> groups;
  groups.reserve(by_message.size());
  for (auto& [message, cases] : by_message) groups.push_back({.message = message, .cases = std::move(cases)});
  std::ranges::stable_sort(groups, std::greater<>(), [](const FailureGroup& group) { return group.cases.size(); });
  return groups;
}

}  // namespace smart_tests
