#include <csignal>

#include "base/sorted.h"
#include "drivers/command_lines.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

Listing list(Job& job) {
  const std::string report = job.scratch.new_path("list.json");
  Job::output_of(with(job.command, {"--dry-run", "--format", "json", "--out", report}));
  Listing listing;
  read_report(report, {}, [&](const ReportedCase& example) {
    listing.candidates.push_back(file_candidate(example.file, job.names));
  });
  return listing;
}

std::vector<Call> calls(Job& job, const Share& share) {
  Words command = share.others.empty()
                      ? job.command
                      : without_test_paths(
                            job, share, {"-I", "-r", "--require", "--default-path", "-e", "--example", "-t", "--tag"});
  if (!option_value(command, "--format") && !option_value(command, "-f")) append(command, {"--format", "progress"});
  Words files;
  for (const auto& test : share.others.empty() ? Tests() : share.tests) files.push_back(file_argument(test, job.names));
  std::vector<Call> all;
  for (const auto& batch : files.empty() ? std::vector<Words>(1) : batches(files)) {
    const std::string report = job.scratch.new_path("rspec.json");
    all.push_back({.command = with(with(command, {"--format", "json", "--out", report}), batch), .reports = {report}});
  }
  return all;
}

}  // namespace

Driver rspec_driver() {
  return {.name = "rspec", .list = list, .calls = calls, .stop_signal = SIGINT};
}

}  // namespace smart_tests
