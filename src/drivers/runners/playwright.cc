#include <csignal>

#include "base/sorted.h"
#include "drivers/command_lines.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

Call reporting_to(const Words& command, const std::string& others, const std::string& report) {
  return {.command = with(command, {"--reporter=" + others + "json"}),
          .variables = {"PLAYWRIGHT_JSON_OUTPUT_FILE=" + report, "PLAYWRIGHT_JSON_OUTPUT_NAME=" + report},
          .reports = {report}};
}

Listing list(Job& job) {
  const Call call = reporting_to(with(job.command, {"--list"}), "", job.scratch.new_path("list.json"));
  Job::output_of(call.command, call.variables);
  Listing listing;
  read_report(call.reports.front(), {},
              [&](const ReportedCase& test) { listing.candidates.push_back(file_candidate(test.file, job.names)); });
  return listing;
}

std::vector<Call> calls(Job& job, const Share& share) {
  const Words command =
      share.others.empty()
          ? job.command
          : without_test_paths(job, share, {"-c", "--config", "--project", "--output", "-g", "--grep"});
  Words regexes;
  for (const auto& test : share.others.empty() ? Tests() : share.tests)
    regexes.push_back("^" + regex_for(job.absolute_file(test)) + "$");
  std::vector<Call> all;
  for (const auto& batch : regexes.empty() ? std::vector<Words>(1) : batches(regexes)) {
    // --project takes every word after it, so the files follow --reporter.
    Call& call = all.emplace_back(reporting_to(command, option_value(command, "--reporter").value_or("list") + ",",
                                               job.scratch.new_path("playwright.json")));
    append(call.command, batch);
  }
  return all;
}

}  // namespace

Driver playwright_driver() {
  return {.name = "playwright", .list = list, .calls = calls, .stop_signal = SIGINT, .sharding = {"--shard"}};
}

}  // namespace smart_tests
