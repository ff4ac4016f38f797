#include "base/sorted.h"
#include "select/answer.h"
#include "support.h"

namespace smart_tests {
namespace {

SubsetAnswer random_answer(Dice& dice) {
  auto plan = std::make_shared<Plan>();
  Ranks chosen;
  for (int test = dice.between(1, 60); test > 0; --test) {
    if (dice.one_in(2)) chosen.push_back(static_cast<Rank>(plan->tests.size()));
    plan->tests.push_back({.path = file_number(test), .is_new = dice.one_in(4), .expected = dice.between(1, 99)});
  }
  return hand_out({.plan = plan, .policy = {.observation = dice.one_in(4)}, .selection = {.chosen = chosen}},
                  Split{.bin = {.number = 2, .count = 3}});
}

TEST(TrimmedAnswer, HasTheSameTestsAndTotalsAndNoOtherTests) {
  for_seeds(100, [](Dice& dice) {
    const SubsetAnswer whole = random_answer(dice);
    const SubsetAnswer part = trimmed(whole, AnswerDetail::handed_and_rest);
    const Plan& plan = *whole.subset.plan;
    EXPECT_EQ(part.subset.plan->paths(part.subset.handed), plan.paths(whole.subset.handed));
    EXPECT_EQ(part.subset.plan->paths(part.rest), plan.paths(whole.rest));
    EXPECT_EQ(part.subset.plan->tests.size(), whole.subset.handed.size() + whole.rest.size());
    EXPECT_EQ(part.totals().selected.expected, plan.expected_time(whole.subset.selection.chosen));
    EXPECT_EQ(part.totals().all.tests, plan.tests.size());

    SubsetAnswer bin = trimmed(whole, AnswerDetail::handed);
    EXPECT_EQ(bin.subset.plan->tests.size(), whole.subset.handed.size());
    add_other_candidates(bin, plan.paths(plan.all()));
    EXPECT_EQ(bin.subset.plan->tests.size(), plan.tests.size());
    EXPECT_EQ(bin.subset.plan->paths(bin.subset.handed), plan.paths(whole.subset.handed));
  });
}

}  // namespace
}  // namespace smart_tests
