#include "reports/causes.h"

#include <re2/re2.h>

#include <string>

namespace smart_tests {
namespace {

Cause cause_of_failure(const std::string& name, const std::string& errors) {
  // Runners report these as cases although they are no tests: Mocha's hooks, JUnit's and Gradle's errors of a whole
  // class, unittest's class and module fixtures, and Dart's hooks and load errors.
  static const RE2 k_made_up_case(
      R"re("(before|after) (each|all)" hook|^(initializationError|executionError|classMethod)$)re"
      R"re(|^(setUp|tearDown)(Class|Module)\b|\((setUpAll|tearDownAll)\)$|^loading \S+\.dart$)re");
  static const RE2 k_teardown(
      "failed on teardown with"                                    // pytest
      "|invokeAfterEachMethod|RunAfters\\.invokeMethod"            // JUnit 5 and 4
      "|thrown in (TearDown\\(\\)|the test fixture's destructor)"  // GoogleTest
      "|run_after_example"                                         // RSpec
      "|\"after(All|Each)\" hook timeout");                        // Playwright
  static const RE2 k_setup(
      "failed on setup with"                                     // pytest
      "|_callCircusHook|ms for a hook\\."                        // Jest
      "|^(Parent suite s|S)etup failed:"                         // Robot Framework
      "|thrown in (SetUp\\(\\)|the test fixture's constructor)"  // GoogleTest
      "|Hook timed out in|resolveFixtureFunction"                // Vitest
      "|invokeBeforeEachMethod|RunBefores\\.invokeMethod"        // JUnit 5 and 4
      "|run_before_example|run_before_context_hooks"             // RSpec
      "|\"before(All|Each)\" hook timeout");                     // Playwright
  if (RE2::PartialMatch(name, k_made_up_case)) return Cause::no_test;
  if (RE2::PartialMatch(errors, k_teardown)) return Cause::teardown;
  return RE2::PartialMatch(errors, k_setup) ? Cause::setup : Cause::test;
}

Cause cause_of_skip(const std::string& name, const std::string& reason) {
  // These skips were not the test's choice. They come from CTest's fixtures, TestNG's dependent methods, and Surefire's
  // skipAfterFailureCount.
  static const RE2 k_stop(
      "Fixture dependency failed|depends on not successfully finished|Test skipped due to too many");
  if (RE2::PartialMatch(reason, k_stop)) return Cause::stop;
  // pytest-dependency words the reason in this way.
  return !name.empty() && reason.contains(name + " depends on ") ? Cause::dependency : Cause::test;
}

}  // namespace

Cause cause_in_words(std::string_view case_name, const CaseResult& result) {
  if (result.cause != Cause::test || result.status == Status::passed) return result.cause;
  const std::string name(case_name);
  return result.status == Status::skipped ? cause_of_skip(name, result.errors) : cause_of_failure(name, result.errors);
}

}  // namespace smart_tests
