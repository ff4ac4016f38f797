#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "drivers/command_lines.h"
#include "drivers/jvm_roots.h"
#include "runners/jvm_profiles.h"
#include "runners/maven_pom.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// By exclusion, which also holds against a POM's own includes, and lets a class run that the listing has missed.
std::vector<Call> calls(Job& job, const Share& share) {
  // Failsafe's tests all run, and the gate must know of their failures.
  Call call{.command = job.command,
            .reports = {"**/target/surefire-reports/TEST-*.xml", "**/target/failsafe-reports/TEST-*.xml"}};
  if (share.others.empty()) return {call};
  std::string lines = one_per_line(share.others, surefire_regex);
  // Any list replaces Surefire's own, which keeps nested classes from running by themselves.
  const auto has_own_list = [](const std::string& root) { return !patterns_for(root, false).excludes.empty(); };
  if (std::ranges::none_of(job.names.inputs, has_own_list)) lines += "\n**/*$*";
  append(call.command,
         {"-Dsurefire.excludesFile=" + job.scratch.new_file("excludes.txt", lines + "\n"), "-DfailIfNoTests=false"});
  return {call};
}

Listing list(Job& job) {
  if (option_value(job.command, "-Dtest")) throw Error("-Dtest chooses the tests itself");
  return list_jvm_sources(job);
}

}  // namespace

Driver maven_driver() {
  return {.name = "maven",
          .list = list,
          .calls = calls,
          .later_goals = {"package", "integration-test", "post-integration-test", "verify", "install", "deploy"},
          .has_own_filters = filters_by_tag};
}

}  // namespace smart_tests
