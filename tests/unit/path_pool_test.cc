#include <set>
#include <thread>

#include "domain/path_index.h"
#include "support.h"
#include "verdict/attendance.h"

namespace smart_tests {
namespace {

TEST(PathPool, ForgetsUnusedPathsAndKeepsTheOthersWhileThreadsUseIt) {
  const auto name_of = [](int thread, int number) { return fmt::format("file=thread{}/{}.py", thread, number); };
  constexpr int k_paths = 200'000;
  constexpr int k_step = 1000;
  std::array<std::vector<TestPath>, 3> kept;
  std::array<PathId, 3> highest{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (int thread = 0; thread < 3; ++thread) {
      threads.emplace_back([&, thread] {
        for (int number = 0; number < k_paths; ++number) {
          const TestPath path = TestPath::from_canonical(name_of(thread, number));
          highest.at(thread) = std::max(highest.at(thread), path.id());
          if (number % k_step == 0) kept.at(thread).push_back(path);
        }
      });
    }
  }
  EXPECT_LT(std::ranges::max(highest), 2 * k_paths);
  for (int thread = 0; thread < 3; ++thread) {
    for (int number = 0; number < k_paths; number += k_step) {
      const TestPath& path = kept.at(thread).at(number / k_step);
      EXPECT_EQ(path.text(), name_of(thread, number));
      EXPECT_EQ(path, TestPath::from_canonical(name_of(thread, number)));
    }
  }
}

TEST(TestPaths, SortAsTheirTextsDo) {
  for_seeds(20, [](Dice& dice) {
    std::vector<TestPath> paths(dice.between(0, 3000));
    std::set<std::string> texts;
    for (auto& path : paths) texts.insert((path = TestPath::of_file(dice.text("ab/\xc3", 12))).text());
    sort_unique(paths);
    EXPECT_TRUE(std::ranges::equal(paths, texts, {}, &TestPath::text));
  });
}

TEST(Attendance, CountsATestThatWasHandedOutTwiceAsPresentTwice) {
  const std::vector files{file_number(0), file_number(1)};
  const std::vector tests{files.data(), &files[1], files.data()};
  const Report report{.cases = {{.path = file_number(0).add("testcase", "t")}}};
  EXPECT_EQ(absent_among(tests, std::array{&report}, [&] { return PathIndex(files); }), std::vector<std::size_t>{1});
}

TEST(PathIndex, FindsTheTestsThatHoldAResult) {
  const std::vector tests{TestPath::parse("file=a#class=A"), TestPath::parse("file=a"),
                          TestPath::parse("file=b#class=A")};
  const PathIndex index(tests);
  std::vector<std::uint32_t> holders;
  index.for_each_holder(TestPath::parse("file=a#class=A#testcase=t"), [&](std::uint32_t n) { holders.push_back(n); });
  EXPECT_EQ(holders, (std::vector<std::uint32_t>{1, 0}));
  EXPECT_FALSE(index.holds(TestPath::parse("file=b")));
  EXPECT_FALSE(index.holds(TestPath::parse("file=ab#class=A")));
}

}  // namespace
}  // namespace smart_tests
