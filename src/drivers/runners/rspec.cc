#include <csignal>

#include "base/sorted.h"
#include "drivers/command_lines.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// A --format would replace those of .rspec.
constexpr std::string_view k_add_report = R"(
RSpec.configure do |config|
  config.add_formatter('progress') unless RSpec::Core::ConfigurationOptions.new(ARGV).options[:formatters]
  config.add_formatter('json', ENV.fetch('SMART_TESTS_REPORT'))
end
)";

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
  append(command, {"--require", job.scratch.new_file("report.rb", k_add_report)});
  Words files;
  for (const auto& test : share.others.empty() ? Tests() : share.tests) files.push_back(file_argument(test, job.names));
  std::vector<Call> all;
  for (const auto& batch : files.empty() ? std::vector<Words>(1) : batches(files)) {
    const std::string report = job.scratch.new_path("rspec.json");
    all.push_back(
        {.command = with(command, batch), .variables = {"SMART_TESTS_REPORT=" + report}, .reports = {report}});
  }
  return all;
}

}  // namespace

Driver rspec_driver() {
  return {.name = "rspec", .list = list, .calls = calls, .stop_signal = SIGINT};
}

}  // namespace smart_tests
