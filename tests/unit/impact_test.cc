#include <gtest/gtest.h>

#include <random>
#include <set>

#include "base/base64.h"
#include "base/error.h"
#include "base/text.h"
#include "domain/traces.h"
#include "impact/edits.h"
#include "impact/scopes.h"
#include "impact/trace_schedule.h"

namespace smart_tests {
namespace {

// The name of the outermost definition around each edit.
std::set<std::string> edited(std::string_view path, std::string_view before, std::string_view after) {
  const Outline old_version(path, before);
  const Outline new_version(path, after);
  EXPECT_TRUE(old_version.is_understood() && new_version.is_understood()) << after;
  std::set<std::string> names;
  for (const Edit& edit : edits_between(old_version, new_version)) {
    BlockId block = edit.block;
    while (!runs_on_import(*edit.version, block)) block = (*edit.version)[block].parent;
    names.emplace(edit.imported.empty() ? (*edit.version)[block].statement.name : edit.imported);
  }
  return names;
}

using Names = std::set<std::string>;

TEST(Edits, CommentsAndLayoutAreNone) {
  EXPECT_EQ(edited("a.py", "def f(a, b):\n    return g(a, 'x')\n",
                   "\xEF\xBB\xBF# New.\r\ndef f(\r\n  a,  # One.\r\n  b,\r\n):\r\n\r\n  return g(a,\"x\")\r\n"),
            Names());
  EXPECT_EQ(edited("a.ts", "function f(a) { return [a, 'x']; }\n",
                   "/** New. */\nfunction f(a) { return [a, \"x\",]; } // Too.\n"),
            Names());
  EXPECT_EQ(edited("a.py", "def f(): pass\ndef g(): pass\n", "def g(): pass\ndef f(): pass\n"), Names());
  EXPECT_EQ(edited("a.py", "from m import a, b\n", "from m import (\n    b,\n    a,\n)\n"), Names());
}

TEST(Edits, WhatOnlyLooksLikeACommentOrLayoutIsOne) {
  const auto differs = [](std::string_view path, const std::string& text, std::string_view from, std::string_view to) {
    return !edited(path, text, replace_all(text, from, to)).empty();
  };
  EXPECT_TRUE(differs("a.py", "X = 'a # one'\n", "one", "two"));
  EXPECT_TRUE(differs("a.py", "X = \"\"\"\n# one\n\"\"\"\n", "one", "two"));
  EXPECT_TRUE(differs("a.py", "X = 'a b'\n", "a b", "a  b"));
  EXPECT_TRUE(differs("a.py", "X = (1,)\n", "1,", "1"));
  EXPECT_TRUE(differs("a.py", "def f():\n  if a:\n    b()\n    c()\n", "    c()", "  c()"));
  EXPECT_TRUE(differs("a.py", "def f():\n  b()\n  c()\n", "b()\n  c()", "c()\n  b()"));
  EXPECT_TRUE(differs("a.js", "const x = /https?:\\/\\/one/\n", "one", "two"));
  EXPECT_TRUE(differs("a.js", "const x = /[\"`]/.test(\"a // one\")\n", "one", "two"));
  EXPECT_TRUE(differs("a.js", "const x = `${a ? `b` : c}\n // one`\n", "one", "two"));
  EXPECT_TRUE(differs("a.js", "function f() {\n  if (a) {\n    b()\n  } else {\n  }\n}\n", "    b()\n  } else {\n",
                      "  } else {\n    b()\n"));
  EXPECT_TRUE(differs("a.jsx", "const x = () => <a>see http://one, then</a>\n", "one, ", "one,"));
  EXPECT_TRUE(differs("a.go", "//go:embed one.txt\nvar text string\n", "one", "two"));
  EXPECT_TRUE(differs("a.rb", "X = <<~TEXT\n  # one\nTEXT\n", "one", "two"));
}

TEST(Edits, LieInTheirDefinition) {
  const std::string python =
      "from m import a\nT = {\n  1: 2,\n}\nclass C:\n  @d(1)\n  def f(self):\n    return 3\n  def g(self): 4\n";
  EXPECT_EQ(edited("a.py", python, replace_all(python, "3", "0")), Names{"f"});
  EXPECT_EQ(edited("a.py", python, replace_all(python, "d(1)", "d(0)")), Names{"f"});
  EXPECT_EQ(edited("a.py", python, replace_all(python, "2", "0")), Names{"T"});
  EXPECT_EQ(edited("a.py", python, replace_all(python, "from m", "from n")), Names{"a"});
  const std::string script =
      "export const f = async <T>(\n  a: T\n): Promise<T> => {\n  return 1\n}\nclass C {\n  g(a) {\n    return 2\n  "
      "}\n}\n";
  EXPECT_EQ(edited("a.ts", script, replace_all(script, "1", "0")), Names{"f"});
  EXPECT_EQ(edited("a.ts", script, replace_all(script, "2", "0")), Names{"g"});
  const std::string go = "func (c *Cart) Total() int {\n\treturn 1\n}\n";
  EXPECT_EQ(edited("a.go", go, replace_all(go, "1", "0")), Names{"Total"});
}

TEST(Outline, OnlyAWholeFunctionIsOne) {
  const auto is_function = [](std::string_view path, std::string_view text) {
    return Outline(path, text)[1].is(StatementKind::function);
  };
  EXPECT_TRUE(is_function("a.py", "f = lambda a, b: g(a, b)"));
  EXPECT_TRUE(is_function("a.js", "const f = (a, b) => g(a, b)"));
  EXPECT_FALSE(is_function("a.py", "f = lambda: 1, LIMIT"));
  EXPECT_FALSE(is_function("a.js", "const f = wrap(() => 1, LIMIT)"));
  EXPECT_FALSE(is_function("a.js", "const f = (() => {\n  return 1\n})()"));
  EXPECT_FALSE(is_function("a.js", "describe('x', () => {\n  a()\n})"));
}

// Any text must give a sound outline, and a letter that is changed outside comments must never go unseen.
TEST(Edits, AreFoundInRandomText) {
  const std::vector<std::string> pieces{"\n",  "\n  ",    "\n    ", " ", "(",    ")",      "{",       "}",
                                        "[",   "]",       ",",      ";", ":",    "=",      "=>",      "'",
                                        "\"",  "`",       "\\",     "@", "def ", "class ", "import ", "from ",
                                        "if ", "lambda ", "end",    "a", "b",    "<<~a",   "."};
  for (unsigned seed = 0; seed < 20'000; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (std::size_t count = random() % 16; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::size_t at = random() % (text.size() + 1);
    const char* path = std::array{"a.py", "a.ts", "a.rb", "a.go", "a.java"}.at(seed % 5);
    const Outline before(path, std::string(text).insert(at, " one "));
    const Outline after(path, std::string(text).insert(at, " two "));
    for (BlockId block = 1; block < after.blocks().size(); ++block)
      ASSERT_TRUE(after[block].parent < block && after[block].next <= after[after[block].parent].next) << seed;
    if (before.is_understood() && after.is_understood()) {
      ASSERT_FALSE(edits_between(before, after).empty()) << seed << "\n" << before.text(0);
    }
  }
}

TEST(Traces, SetsOfTestsSurviveMergingAndPacking) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Traces all;
    std::map<std::pair<std::string, std::uint32_t>, std::set<TraceNumber>> expected;
    for (int worker = 0; worker < 3; ++worker) {
      Traces part{.tests = std::vector<TracedTest>(1 + (random() % 20))};
      for (const char* path : {"a", "b", "c"}) {
        if (random() % 2 == 0) continue;
        const auto key = static_cast<std::uint32_t>(random() % 3);
        TestRuns& runs = part.files.emplace_back(TracedFile{.path = path, .functions = {{.key = key}}})
                             .functions[0]
                             .executed_by.tests;
        for (TraceNumber test = 0; test < part.tests.size(); ++test) {
          if (random() % 2 == 0) continue;
          runs.add(test);
          expected[{path, key}].insert(static_cast<TraceNumber>(all.tests.size()) + test);
        }
      }
      all.merge(std::move(part));
    }
    const Traces read = unpack_traces(from_base64(to_base64(pack_traces(all))));
    for (const auto& [place, tests] : expected) {
      const TestRuns& runs = read.file(place.first)->function(place.second)->executed_by.tests;
      for (TraceNumber test = 0; test < read.tests.size(); ++test)
        ASSERT_EQ(runs.contains(test), tests.contains(test)) << seed;
    }
  }
}

TEST(Traces, OnesThatNameATestWhichTheyLackAreRefused) {
  Traces traces{.tests = {{}}, .files = {{.path = "a"}}};
  traces.files[0].read_by.tests.add(1);
  EXPECT_THROW(unpack_traces(pack_traces(traces)), StoreError);
}

TEST(TraceSchedule, TracingCostsAtMostAQuarterOnAverage) {
  const auto share_traced = [](double slowdown, bool is_on_default_branch, Instant age = k_day) {
    int traced = 0;
    for (int lot = 0; lot < 100; ++lot) {
      traced += static_cast<int>(should_trace({.code = "new",
                                               .time = age,
                                               .is_on_default_branch = is_on_default_branch,
                                               .has_untraced_time = slowdown > 0,
                                               .lot = lot / 100.0},
                                              PackedTraces{.slowdown = slowdown, .code = "old"}));
    }
    return traced;
  };
  EXPECT_TRUE(should_trace({}, std::nullopt));
  EXPECT_EQ(share_traced(1.2, true), 100);
  EXPECT_EQ(share_traced(2, true), 25);
  EXPECT_EQ(share_traced(0, true), 0);
  EXPECT_EQ(share_traced(1.2, false), 0);
  EXPECT_EQ(share_traced(1.2, false, 4 * k_day), 100);
  EXPECT_EQ(slowdown_of(k_second, k_second / 2), 1);
  EXPECT_EQ(slowdown_of(30 * k_second, 20 * k_second), 1.5);
}

}  // namespace
}  // namespace smart_tests
