#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "runners/command_lines.h"
#include "runners/jvm/profiles.h"
#include "runners/jvm/roots.h"
#include "runners/jvm/tracer.h"
#include "runners/maven/pom.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

bool is_option_value(const Words& command, std::size_t index) {
  constexpr std::array k_options{"-pl", "--projects", "-P", "--activate-profiles", "-rf", "--resume-from", "-D", "-f"};
  return index > 0 && contains(k_options, command[index - 1]);
}

// Whether this word is a phase that comes after the tests, or a plugin's goal that may.
bool is_later_goal(const Words& command, std::size_t index) {
  constexpr std::array k_phases{"package", "integration-test", "post-integration-test", "verify", "install", "deploy",
                                "site"};
  const std::string& word = command[index];
  const bool is_plugin_goal = word.contains(':') && !word.starts_with('-') && !word.contains('=') &&
                              !word.contains("surefire:") && !word.contains("ompile") &&
                              !word.contains("prepare-agent");
  return !is_option_value(command, index) && (contains(k_phases, word) || is_plugin_goal);
}

bool goes_on(const Job& job) {
  return std::ranges::any_of(std::views::iota(std::size_t{1}, job.command.size()),
                             [&](std::size_t index) { return is_later_goal(job.command, index); });
}

// The call for the quarantined tests must check and publish nothing, so later goals become `package`, which modules
// that need each other's jars require. Whole stack traces let us tell a failed hook from a failed test.
Words quarantine_command(const Job& job) {
  Words command;
  for (std::size_t index = 0; index < job.command.size(); ++index) {
    const std::string& word = job.command[index];
    if (index == 0 || !is_later_goal(job.command, index)) {
      command.push_back(word);
    } else if (!word.contains(':') && !contains(command, "package")) {
      command.emplace_back("package");
    }
  }
  return with(command,
              {"-Dmaven.test.failure.ignore=true", "-Dsurefire.skipAfterFailureCount=0", "-DtrimStackTrace=false"});
}

// Surefire adds its options for debugging to the forked JVM's, so the POM's argLine and JaCoCo's stay as they are.
void add_agent(const Job& job, const TestsToRun& tests_to_run, Words& command) {
  if (job.trace_root.empty() || environment("MAVEN_ARGS").contains("surefire.debug") ||
      build_mentions(job, R"(surefire\.debug|<debugForkedProcess)"))
    return;
  if (const std::string agent = jvm_agent_option(job, tests_to_run); !agent.empty())
    command.push_back("-Dmaven.surefire.debug=" + agent);
}

// Tests are selected by exclusion, which also works against a POM's own includes, and lets a class run that the listing
// has missed.
std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  // Failsafe's tests all run, and the gate must know of their failures.
  Call call{.command = tests_to_run.is_quarantine ? quarantine_command(job) : job.command,
            .reports = {"**/target/surefire-reports/TEST-*.xml", "**/target/failsafe-reports/TEST-*.xml"}};
  // Surefire would skip the other tests even for a failure that its own rerun then clears.
  if (job.fails_fast && !tests_to_run.is_quarantine && !build_mentions(job, "rerunFailingTestsCount"))
    call.command.emplace_back("-Dsurefire.skipAfterFailureCount=1");
  add_agent(job, tests_to_run, call.command);
  if (tests_to_run.others.empty()) return {call};
  std::string lines = one_per_line(tests_to_run.others, surefire_regex);
  // Any list of exclusions replaces Surefire's default one, which keeps nested classes from running by themselves.
  const auto has_own_list = [](const std::string& root) { return !patterns_for(root, false).excludes.empty(); };
  if (std::ranges::none_of(job.names.inputs, has_own_list)) lines += "\n**/*$*";
  append(call.command,
         {"-Dsurefire.excludesFile=" + job.scratch.new_file("excludes.txt", lines + "\n"), "-DfailIfNoTests=false"});
  return {call};
}

// The first of two calls must not run a later goal, or one that is bound to the tests' own phase, such as a check of
// coverage. The second must not clean away the reports of the first.
bool can_run_in_parts(Job& job) {
  return !goes_on(job) && !contains(job.command, "clean") &&
         !build_mentions(job, R"(<phase>\s*test\s*</phase>|jacoco|cobertura|clover|<goal>clean</goal>)");
}

// The value of a -D property in the command, MAVEN_ARGS or .mvn/maven.config. One without a value is "true".
std::string property(const Words& command, const std::string& name) {
  const std::string config = is_file(".mvn/maven.config") ? read_text(".mvn/maven.config") : "";
  const std::string text = fmt::format(" {} {} {} ", config, environment("MAVEN_ARGS"), join(command, " "));
  const RE2 definition(R"(\s(?:-D\s*|--define[=\s]))" + RE2::QuoteMeta(name) + R"((=\S*|\s))");
  std::string value;
  re2::StringPiece rest(text);
  for (std::string found; RE2::FindAndConsume(&rest, definition, &found);)
    value = found.starts_with('=') ? found.substr(1) : "true";
  return value;
}

Listing list(Job& job) {
  const Words programs{"mvn", "mvnw", "mvnd"};
  if (!require_reachable_runner(job.command, programs)) throw UnsupportedCommand("it does not name Maven");
  require_ordinary_run(job.command, programs, {"--help", "-h", "--version", "-v"});
  for (const char* name : {"skipTests", "maven.test.skip"}) {
    if (lower(property(job.command, name)) == "true") throw UnsupportedCommand("with -D{} it runs no tests", name);
  }
  // Our list of exclusions would replace the command's own, and the listing does not know of the others.
  for (const char* name :
       {"test", "surefire.excludesFile", "surefire.includesFile", "surefire.excludes", "surefire.includes"}) {
    if (!property(job.command, name).empty()) throw Error("-D{} chooses the tests itself", name);
  }
  return list_jvm_sources(job);
}

}  // namespace

Driver maven_driver() {
  return {.name = "maven",
          .list = list,
          .calls = calls,
          .goes_on = goes_on,
          .after_call = write_jvm_traces,
          .can_run_in_parts = can_run_in_parts,
          .can_trace = true,
          .lists_exactly = false,
          .has_own_filters = filters_by_tag};
}

}  // namespace smart_tests
