#include "cli/output/rehearsal_table.h"

#include <fmt/core.h>

#include "cli/output/table.h"
#include "domain/goal.h"
#include "health/rehearsal_words.h"

namespace smart_tests {

std::string rehearsal_table(const RehearsalReport& report) {
  if (report.age >= 1) return describe_faults(report) + "\n";
  TableRows rows{{"Confidence", "Rests on", "Test time", "On the clock (an estimate)", "Real breaks since"}};
  for (const auto& promise : report.promises) {
    const bool has_cut = promise.faults > 0;
    rows.push_back({format_percent(promise.confidence), describe_basis(promise),
                    has_cut ? fmt::format("{:.0f}%", 100 * promise.work_share) : "-",
                    has_cut ? format_duration(promise.elapsed) + " of " + format_duration(report.full_run) : "-",
                    describe_real_breaks(promise)});
  }
  return fmt::format(
      "{}\n\n{}\nThe times are means for changes like those faults{}. Learning runs and run_all paths come on top.\n{}",
      describe_faults(report), markdown_table(std::move(rows)), report.is_traced ? ", with traces" : "",
      report.is_timed_with_tracing ? "The seconds are from a run with tracing, so your plain command is quicker.\n"
                                   : "");
}

}  // namespace smart_tests
