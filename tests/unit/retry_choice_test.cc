#include "execute/retry_choice.h"

#include "support.h"

namespace smart_tests {
namespace {

// `letters` has a letter for each test file: P (passed), F (failed), S (skipped), or a space for no result.
std::optional<Retry> retry_for(std::string_view letters, int exit_code = 1, Cause cause = Cause::test,
                               std::span<const Dependency> dependencies = {}) {
  Report report{.runner = "pytest", .origin = {.ending = RunnerExit{.call = 1, .exit_code = exit_code}}};
  std::vector<TestPath> tests;
  for (const char letter : letters) {
    TestPath test = tests.emplace_back(file_number(static_cast<int>(tests.size())));
    if (letter == ' ') continue;
    report.cases.push_back({.path = test.add("testcase", "t"),
                            .status = static_cast<Status>(std::string_view("PFS").find(letter)),
                            .cause = letter == 'F' ? cause : Cause::test});
  }
  return retry_after({&report, 1}, tests, dependencies, 1, 0);
}

TEST(Retry, TakesFailedTestsAndThoseThatAFailureMayHaveKeptFromRunning) {
  const Retry retry = retry_for("PFS P").value_or(Retry());
  EXPECT_EQ(retry.tests, (std::vector{file_number(1), file_number(2), file_number(3)}));
  EXPECT_EQ(retry.failed, 1);
}

TEST(Retry, TakesAllThatAFailedTestNeeds) {
  const std::vector<Dependency> chain{{file_number(1), file_number(0)}, {file_number(3), file_number(1)}};
  EXPECT_EQ(retry_for("PPPF", 1, Cause::test, chain).value_or(Retry()).tests,
            (std::vector{file_number(0), file_number(1), file_number(3)}));
}

TEST(Retry, IsRefusedIfMoreThanTestsHaveFailed) {
  EXPECT_FALSE(retry_for("PP"));
  EXPECT_FALSE(retry_for("PF", 2));
  EXPECT_FALSE(retry_for("PF", 139));
  EXPECT_FALSE(retry_for("PF", 1, Cause::teardown));
  EXPECT_FALSE(retry_for("PF", 1, Cause::no_test));
}

}  // namespace
}  // namespace smart_tests
