#include "reports/related_cases.h"

#include <ranges>
#include <set>
#include <string>
#include <unordered_set>

#include "base/text.h"

namespace smart_tests {

void mark_namesakes_as_retries(Report& report) {
  std::unordered_set<std::uint64_t> run_later;
  for (auto& result : report.cases | std::views::reverse) {
    if (result.status == Status::skipped) continue;
    if (!run_later.insert(result.id()).second && result.status == Status::failed) result.status = Status::retried;
  }
}

void accept_skips_after_skips(Report& report) {
  std::set<std::string, std::less<>> skipped;
  for (auto& result : report.cases) {
    if (result.status != Status::skipped) continue;
    if (result.cause == Cause::dependency) {
      const auto needed = trim(before_first(after_last(result.errors, " depends on "), "\n"));
      if (skipped.contains(after_last(needed.substr(0, needed.find("')")), "::"))) result.cause = Cause::test;
    }
    if (result.cause == Cause::test) skipped.insert(result.path.name_of("testcase"));
  }
}

}  // namespace smart_tests
