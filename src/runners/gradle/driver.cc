#include <re2/re2.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "runners/command_lines.h"
#include "runners/jvm/profiles.h"
#include "runners/jvm/roots.h"
#include "runners/jvm/tracer.h"
#include "runners/plugins.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/files.h"

namespace smart_tests {
namespace {

Words programs() {
  return {"gradle", "gradlew"};
}

// Gradle's failFast cuts off the classes that are running, and their reports do not show what is lacking. After a retry
// that passes, whether ours or that of Gradle's plugin, those cases would never have run.
bool should_stop_at_a_failure(const Job& job, const TestsToRun& tests_to_run) {
  return job.fails_fast && !tests_to_run.is_quarantine && !job.has_retries &&
         !build_mentions(job, "test-retry|[rR]etry *[{.]");
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const std::string classes =
      one_per_line(tests_to_run.is_quarantine ? tests_to_run.tests : tests_to_run.others, class_file_stem);
  const std::string script = job.scratch.new_file("init.gradle", plugins().at("gradle_init.gradle"));
  return {{.command = with_options(job.command, programs(), {"--init-script", script}),
           .variables = {"SMART_TESTS_CLASSES=" + job.scratch.new_file("classes.txt", classes),
                         "SMART_TESTS_AGENT=" + jvm_agent_option(job, tests_to_run),
                         fmt::format("SMART_TESTS_QUARANTINE={}", tests_to_run.is_quarantine),
                         fmt::format("SMART_TESTS_FAIL_FAST={}", should_stop_at_a_failure(job, tests_to_run))},
           .reports = {"**/build/test-results/*/TEST-*.xml"}}};
}

// Any task may depend on the tests, so only a command that ends in them is known to do nothing more.
bool goes_on(const Job& job) {
  const auto last = std::ranges::find_if(job.command.rbegin(), job.command.rend(),
                                         [](const std::string& word) { return !word.starts_with('-'); });
  return after_last(*last, ":") != "test";
}

// Reads the version from the wrapper's settings or the names of the installed jars, because asking Gradle would start a
// JVM. Returns "" if neither has it.
std::string version_of(const Words& command) {
  static const RE2 k_version(R"((?m)(?:^distributionUrl.*gradle|gradle-launcher)-(\d+(?:\.\d+)+))");
  const Words gradle = runner_in(command, programs());
  if (gradle.empty()) return "";
  const auto folder = file_of_program(gradle.back()).parent_path();
  const std::string settings = (folder / "gradle/wrapper/gradle-wrapper.properties").string();
  const std::string text = is_file(settings)
                               ? read_text(settings)
                               : join(expand_glob((folder.parent_path() / "lib/gradle-launcher-*.jar").string()), "\n");
  std::string version;
  RE2::PartialMatch(text, k_version, &version);
  return version;
}

Listing list(Job& job) {
  if (!require_reachable_runner(job.command, programs())) throw UnsupportedCommand("it does not name Gradle");
  require_ordinary_run(
      job.command, programs(),
      {"--dry-run", "-m", "--test-dry-run", "--task-graph", "--continuous", "-t", "--help", "-h", "--version", "-v"});
  require_version("Gradle", version_of(job.command), "6.1");
  static const RE2 k_no_tests(R"( (-x ?|--exclude-task[ =])test )");
  if (RE2::PartialMatch(join(job.command, " ") + " ", k_no_tests))
    throw UnsupportedCommand("with -x test it leaves out the tests that would be listed");
  if (option_value(job.command, "--tests")) throw Error("--tests chooses the tests itself");
  return list_jvm_sources(job);
}

}  // namespace

// It cannot run in parts, since each call of a test task deletes the reports of the one before.
Driver gradle_driver() {
  return {.name = "gradle",
          .list = list,
          .calls = calls,
          .goes_on = goes_on,
          .after_call = write_jvm_traces,
          .can_trace = true,
          .lists_exactly = false,
          .has_own_filters = filters_by_tag};
}

}  // namespace smart_tests
