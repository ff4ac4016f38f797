#include "execute/report_tally.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "domain/json.h"
#include "system/console.h"

namespace smart_tests {

void ReportTally::add(const Report& report, const Profile& profile, SessionCandidates& candidates) {
  if (!report.error.empty()) {
    errors.push_back(report.error);
    return;
  }
  // A report without a name only tells how a runner ended.
  reports += report.name.empty() ? 0 : 1;
  counts.add(report);
  for (const auto& result : report.cases) {
    timed |= result.duration.has_value() || result.stands_for_no_tests();
    if (result.status == Status::retried || result.stands_for_no_tests()) continue;
    // A runner lists no benchmarks, and no cases of a file that it skips whole, so such a skip need not match a
    // candidate.
    if (result.status == Status::skipped && result.path.depth() < profile.depth) continue;
    const bool matched = candidates.are_own()
                             ? candidates.holds(result.path)
                             : profile.can_select(result.path.ancestor(std::max<std::size_t>(1, profile.depth)));
    if (!matched && unmatched++ == 0) unmatched_example = result.path.display();
  }
}

void ReportTally::tell(std::string_view verb, const std::string& suite) const {
  say(fmt::format("{} {} from {}{}: {} passed{}, {} failed, {} skipped", verb, counted(counts.cases, "case"),
                  counted(reports, "report"), suite.empty() ? "" : " for suite " + suite, counts.passed,
                  counts.flaky > 0 ? fmt::format(" ({} flaky)", counts.flaky) : "", counts.failed, counts.skipped));
  if (counts.cases == 0) warn("no test results were found");
  if (counts.cases > counts.skipped && !timed)
    warn("the reports give no durations, so all tests count as equally long");
  if (unmatched > 0)
    warn(fmt::format("{} of {} match no candidate, and teach selection nothing; the first is {}", unmatched,
                     counted(counts.cases, "result"), unmatched_example));
}

std::string ReportTally::json() const {
  const Json summary{{"cases", counts.cases},     {"passed", counts.passed}, {"failed", counts.failed},
                     {"skipped", counts.skipped}, {"flaky", counts.flaky},   {"seconds", seconds_of(counts.duration)},
                     {"reports", reports},        {"unmatched", unmatched},  {"stale_reports", stale},
                     {"errors", errors}};
  return json_text(summary, 2) + "\n";
}

}  // namespace smart_tests
