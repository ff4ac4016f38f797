#include "runners/file_parts.h"

#include <re2/re2.h>

#include <algorithm>

#include "system/files.h"

namespace smart_tests {
namespace {

void keep_to_part(const FilePart& part, std::span<Report> reports) {
  const TestPath file = TestPath::of_file(part.file);
  const auto is_in_file = [&](const CaseResult& result) { return result.path.prefix(1) == file.text(); };
  for (Report& report : reports) {
    const auto first = std::ranges::find_if(report.cases, is_in_file);
    if (first == report.cases.end()) continue;
    const Cause cause = first->cause;
    std::erase_if(report.cases, [&](const CaseResult& result) {
      return result.status == Status::skipped && result.path.is_single_case() && is_in_file(result) &&
             !part.takes(result.path);
    });
    // All cases of the part may have been deleted since they last ran.
    if (std::ranges::none_of(report.cases, is_in_file) && (cause == Cause::test || report.origin.stopped_early.empty()))
      report.cases.push_back({.path = file, .status = Status::skipped});
  }
  for (Report& report : reports) report.origin.parts.emplace_back(part).names.clear();
}

}  // namespace

std::vector<std::string> files_that_run_in_order(const Job& job, Tests candidates) {
  // These are the words of Playwright, Vitest, RSpec and any runner, in this order. A Playwright set-up or teardown
  // runs for other tests, which need all of it.
  static const RE2 k_asks(R"(describe\.serial\b|mode: *['"`](serial|default)['"`]|test as (setup|teardown)\b)"
                          R"(|\.sequential\b|sequential: *true|order(:| *=>) *:defined|smart-tests: in order)",
                          RE2::Latin1);
  static const RE2 k_set_up(R"([./_-](setup|teardown)\.\w+$)");
  std::vector<std::string> files;
  for (const auto& test : candidates) {
    const std::string file = job.absolute_file(test);
    if (RE2::PartialMatch(file, k_set_up) || RE2::PartialMatch(bytes_if_any(file), k_asks))
      files.push_back(test.file());
  }
  return files;
}

void keep_to_parts(std::span<const FilePart> parts, std::span<Report> reports) {
  for (const auto& part : parts) keep_to_part(part, reports);
}

}  // namespace smart_tests
