#include "health/error_text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "health/periods.h"

namespace smart_tests {
namespace {

std::string error_of(std::string_view text) {
  return error_line(text, TestPath::parse("file=a#testcase=adds_tax"));
}

TEST(ErrorText, FindsTheErrorAmongSourceAndStack) {
  EXPECT_EQ(error_of("def test_cart_1():\n>       assert total() == 3\nE       assert 2 == 3\nE        +  where 2\n"),
            "assert 2 == 3");
  EXPECT_EQ(error_of("E   KeyError: 'a'\n\nDuring handling of it:\n\n>   f()\nE   ValueError: no price"),
            "ValueError: no price");
  EXPECT_EQ(error_of("Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    g()\nOSError: full"),
            "OSError: full");
  EXPECT_EQ(error_of("Failure/Error: expect(a).to eq(1)\n\n  expected: 1\n       got: 2"), "expected: 1");
  EXPECT_EQ(error_of("=== RUN   adds_tax\n    cart_test.go:12: got 2, want 3\n--- FAIL: adds_tax"), "got 2, want 3");
  EXPECT_EQ(error_of("\x1b[31mError: expect(received).toBe(expected)\x1b[0m\n at a.js:1:2"),
            "Error: expect(received).toBe(expected)");
  EXPECT_EQ(error_of("def test_it():\n    > assert x\n    E assert 0\n"), "assert 0");
  EXPECT_EQ(error_of("Running main()\n[ RUN ] M.Bad\nt.cc:2: Failure\nExpected equality:\n  1\n  2\nt.cc:3: Failure"),
            "Expected equality: 1 2");
  EXPECT_EQ(error_of("java.lang.AssertionError: \n\nExpected: <1>\n\tat a.B.c(B.java:1)"),
            "java.lang.AssertionError: Expected: <1>");
  EXPECT_EQ(error_of("Scenario: Pay\n\nThen it is paid\n\nMessage:\n\nno card"), "no card");
  EXPECT_EQ(error_of("FAIL\tm/a [setup failed]\n# m/a\na/a_test.go:2:9: expected ')'"), "expected ')'");
  EXPECT_EQ(error_of("    a_test.go:10: a log\n    a_test.go:14: wrong sum\n--- FAIL: TestA"), "wrong sum");
  EXPECT_EQ(error_of("013 \n014     >>> add(1)\nExpected:\n    2\nGot:\n    3\n"), "Expected: 2 Got: 3");
  EXPECT_EQ(error_of("  + Exception Group Traceback (most recent call last):\n  | ExceptionGroup: two\n  +-+-- 1 --\n  "
                     "  | Traceback (most recent call last):\n    |   File \"a.py\", line 1\n    | KeyError: 1"),
            "KeyError: 1");
  EXPECT_EQ(error_of("failed"), "failed");
  EXPECT_EQ(error_of(" \n"), "(no message)");
}

TEST(ErrorText, NamesThePlaceNearestToTheErrorFirst) {
  using testing::ElementsAre;
  EXPECT_THAT(lines_named_in("Error: no\n at f (src/a.ts:3:9)\n at file:///work/a.test.ts:20:1"),
              ElementsAre(SourceLine{"src/a.ts", 3}, SourceLine{"/work/a.test.ts", 20}));
  EXPECT_THAT(lines_named_in("test_a.py:20: in test\n    f()\nshop/a.py:3: in f\nE   KeyError"),
              ElementsAre(SourceLine{"shop/a.py", 3}, SourceLine{"test_a.py", 20}));
}

TEST(Periods, EachMonthFollowsTheOneBeforeIt) {
  const auto months = months_between(month_named("2023-11").from.value_or(0), month_named("2025-03").from.value_or(0));
  ASSERT_EQ(months.size(), 17);
  for (std::size_t n = 0; n + 1 < months.size(); ++n) {
    const Period month = month_named(months[n]);
    const Period before = period_before(month.from.value_or(0), month.before.value_or(0));
    EXPECT_EQ(before.before, month.from) << months[n];
    EXPECT_EQ(before.from, month_named(months[n + 1]).from) << months[n];
  }
  EXPECT_THROW(month_named("2024-13"), Error);
}

}  // namespace
}  // namespace smart_tests
