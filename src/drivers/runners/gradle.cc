#include "base/error.h"
#include "drivers/command_lines.h"
#include "drivers/jvm_roots.h"
#include "runners/jvm_profiles.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// By exclusion, which lets a class run that the listing has missed. A task that is up to date would write no report.
constexpr std::string_view k_script = R"(
def unwanted = new File(System.getenv('SMART_TESTS_SKIP')).readLines('UTF-8') as HashSet
allprojects {
  tasks.withType(Test).configureEach {
    exclude { !it.directory && unwanted.contains(it.path.replaceFirst(/(\$.*)?\.class$/, '')) }
    reports.junitXml.required.set(true)
    outputs.upToDateWhen { false }
    outputs.cacheIf { false }
  }
}
)";

std::vector<Call> calls(Job& job, const Share& share) {
  return {{.command = with(job.command, {"--init-script", job.scratch.new_file("init.gradle", k_script)}),
           .variables = {"SMART_TESTS_SKIP=" +
                         job.scratch.new_file("skip.txt", one_per_line(share.others, class_file_stem))},
           .reports = {"**/build/test-results/*/TEST-*.xml"}}};
}

Listing list(Job& job) {
  if (option_value(job.command, "--tests")) throw Error("--tests chooses the tests itself");
  return list_jvm_sources(job);
}

}  // namespace

Driver gradle_driver() {
  return {.name = "gradle",
          .list = list,
          .calls = calls,
          .later_goals = {"check", "build", "publish", "integrationTest"},
          .has_own_filters = filters_by_tag};
}

}  // namespace smart_tests
