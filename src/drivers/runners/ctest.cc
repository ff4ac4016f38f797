#include <filesystem>

#include "base/sorted.h"
#include "drivers/command_lines.h"
#include "runners/ctest_regexes.h"

namespace smart_tests {
namespace {

std::vector<Call> calls(Job& job, const Share& share) {
  std::vector<Call> all;
  const auto regexes = share.others.empty() ? Words(1) : ctest_regexes(share.tests, std::string::npos);
  // There can be only one report, so one that the command asks for is read where it is.
  const auto own = option_value(job.command, "--output-junit");
  const std::filesystem::path folder = option_value(job.command, "--test-dir").value_or(".");
  for (const auto& regex : regexes) {
    const std::string report =
        own ? std::filesystem::absolute(folder / *own).string() : job.scratch.new_path("ctest.xml");
    Call& call = all.emplace_back(Call{.command = with(job.command, {"--output-junit", report}), .reports = {report}});
    if (share.is_quarantine) std::erase(call.command, "--stop-on-failure");
    if (!regex.empty()) append(call.command, {"-R", regex});
  }
  return all;
}

}  // namespace

Driver ctest_driver() {
  return {.name = "ctest",
          .list = [](Job& job) { return job.listed(Job::output_of(with(job.command, {"--show-only=json-v1"}))); },
          .calls = calls,
          .failure_code = 8,
          .sharding = {"-I", "--tests-information"},
          .fails_only_for_tests = true};
}

}  // namespace smart_tests
