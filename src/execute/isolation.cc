#include "execute/isolation.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/javascript/package_scripts.h"
#include "runners/javascript/script_hooks.h"
#include "runners/runner_commands.h"

namespace smart_tests {
namespace {

// A coverage tool around the runner has the same exit code for a missed threshold as for a failed test.
std::string doubt_about_wrappers(const Words& command) {
  const Words words = script_call_if_known(command).words();
  const auto word = std::ranges::find_if(words, [](const std::string& each) {
    return base_name(each) == "nyc" || base_name(each) == "c8" || names_coverage_check(each);
  });
  return word == words.end() ? "" : fmt::format("`{}` may fail it too", *word);
}

}  // namespace

std::vector<TestPath> tests_to_set_apart(const Driver& driver, const Job& job, Tests tests,
                                         std::span<const Dependency> dependencies) {
  if (driver.isolation != Isolation::own_call || job.quarantine.empty()) return {};
  std::set<TestPath> with_dependencies;
  for (const auto& dependency : dependencies) with_dependencies.insert({dependency.test, dependency.needs});
  std::vector<TestPath> apart;
  std::ranges::copy_if(tests, std::back_inserter(apart), [&](const TestPath& test) {
    return job.quarantine.touches(test) && !with_dependencies.contains(test);
  });
  return apart;
}

std::string doubt_about(const Driver& driver, Job& job, int exit_code, bool is_apart) {
  if (driver.failure_code.value_or(exit_code) != exit_code) return "that is not its exit code for failed tests";
  // A package manager runs a post script only after the tests have passed. If the quarantined tests ran apart, the
  // script still runs after the later call.
  if (const std::string script = post_script_of(job); !script.empty() && (!is_apart || driver.goes_on == nullptr))
    return fmt::format("the script `{}` has not run", script);
  if (driver.isolation == Isolation::expected_failure)
    return "it has another cause too, such as a coverage threshold or a leak check";
  if (driver.isolation == Isolation::own_call && !is_apart && !driver.fails_only_for_tests)
    return "the quarantined tests could not be run apart from the others";
  const std::string own = driver.isolation == Isolation::none && driver.doubt != nullptr ? driver.doubt(job) : "";
  return own.empty() ? doubt_about_wrappers(job.command) : own;
}

}  // namespace smart_tests
