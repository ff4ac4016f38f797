#include "base/error.h"
#include "base/text.h"
#include "drivers/command_lines.h"
#include "drivers/jvm_roots.h"
#include "runners/jvm_profiles.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// By exclusion, which lets a class run that the listing has missed. A task that is up to date would write no report.
//
// The call for the quarantine goes by inclusion, runs no task that the tests do not need, and lets no failure stop it.
constexpr std::string_view k_script = R"(
def named = new File(System.getenv('SMART_TESTS_CLASSES')).readLines('UTF-8') as HashSet
def isQuarantine = System.getenv('SMART_TESTS_QUARANTINE') == 'true'
allprojects {
  tasks.withType(Test).configureEach { task ->
    exclude { !it.directory && named.contains(it.path.replaceFirst(/(\$.*)?\.class$/, '')) != isQuarantine }
    if (!named.isEmpty() && task.hasProperty('failOnNoDiscoveredTests')) task.failOnNoDiscoveredTests.set(false)
    if (!named.isEmpty()) filter.failOnNoMatchingTests = false
    reports.junitXml.required.set(true)
    outputs.upToDateWhen { false }
    outputs.cacheIf { false }
  }
}
if (isQuarantine) {
  gradle.taskGraph.whenReady { graph ->
    def needed = graph.allTasks.findAll { it instanceof Test } as Set
    needed.each { it.ignoreFailures = true; it.failFast = false }
    graph.allTasks.reverse().each { if (needed.contains(it)) needed.addAll(graph.getDependencies(it)) }
    graph.allTasks.each { if (!needed.contains(it)) it.enabled = false }
  }
}
)";

std::vector<Call> calls(Job& job, const Share& share) {
  const std::string classes = one_per_line(share.is_quarantine ? share.tests : share.others, class_file_stem);
  return {{.command = with(job.command, {"--init-script", job.scratch.new_file("init.gradle", k_script)}),
           .variables = {"SMART_TESTS_CLASSES=" + job.scratch.new_file("classes.txt", classes),
                         fmt::format("SMART_TESTS_QUARANTINE={}", share.is_quarantine)},
           .reports = {"**/build/test-results/*/TEST-*.xml"}}};
}

// Any task may depend on the tests, so only a command that ends in them is known to do nothing more.
bool goes_on(const Job& job) {
  const auto last = std::ranges::find_if(job.command.rbegin(), job.command.rend(),
                                         [](const std::string& word) { return !word.starts_with('-'); });
  return after_last(*last, ":") != "test";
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
          .goes_on = goes_on,
          .lists_exactly = false,
          .has_own_filters = filters_by_tag};
}

}  // namespace smart_tests
