#include "select/queue.h"

#include <gmock/gmock.h>

#include <queue>

#include "base/sorted.h"
#include "impact/traced_parts.h"
#include "select/answer.h"
#include "select/queue_layout.h"
#include "support.h"

namespace smart_tests {
namespace {

constexpr Micros k_lease = 60 * k_second;

Plan plan_of(const std::vector<Micros>& times) {
  Plan plan{.speed = {.start = k_second / 2}, .has_history = true};
  for (const Micros time : times)
    plan.tests.push_back(
        {.path = file_number(static_cast<int>(plan.tests.size())), .has_results = true, .expected = time});
  return plan;
}

QueueLayout layout_of(const Plan& plan, std::size_t workers, const Split& split = {.bin = {1, 1}, .queue = "q"}) {
  const Binner binner(plan, split);
  return lay_out_queue(plan, plan.all(), binner.leaders(), workers, binner.whole_files(plan.all()));
}

struct Machine {
  Micros late = 0;
  double speed = 1;
};

struct Played {
  Micros end = 0;
  std::size_t calls = 0;
  std::vector<Place> places;
};

Played play(const QueueLayout& layout, const std::vector<Machine>& machines) {
  QueueState state{.lease = 3600 * k_second};
  std::vector<std::optional<QueueRequest>> requests(machines.size());
  std::priority_queue<std::pair<Micros, std::size_t>, std::vector<std::pair<Micros, std::size_t>>, std::greater<>> due;
  for (std::size_t n = 0; n < machines.size(); ++n) due.emplace(machines[n].late, n);
  Played played;
  for (; !due.empty(); ++played.calls) {
    const auto [time, n] = due.top();
    due.pop();
    Queue queue(layout, state, 1 + (time / 1000));
    QueueRequest& request = requests[n] ? *requests[n] : requests[n].emplace(QueueRequest{.worker = queue.join({})});
    const QueueAnswer answer = queue.take(request);
    request.ended = answer.batch;
    request.start = layout.floor.start;
    append(played.places, list_of(answer.places));
    if (answer.pause > 0) due.emplace(time + answer.pause, n);
    if (answer.places.empty()) continue;
    const auto work = static_cast<Micros>(static_cast<double>(layout.time_of(answer.places)) / machines[n].speed);
    due.emplace(time + layout.floor.start + work, n);
    played.end = std::max(played.end, time + layout.floor.start + work);
  }
  std::ranges::sort(played.places);
  return played;
}

TEST(Queue, HandsOutEachTestOnceAndEndsNearTheIdeal) {
  for_seeds(100, [](Dice& dice) {
    std::vector<Micros> times(dice.between(300, 600));
    for (Micros& time : times) time = Micros{dice.between(1, 60)} * dice.between(1, 60) * 1000;
    const QueueLayout layout = layout_of(plan_of(times), 4);
    std::vector<Machine> machines{{}, {}, {.speed = 0.5}, {.late = 15 * k_second}};
    dice.shuffle(machines);
    const Played played = play(layout, machines);
    EXPECT_EQ(played.places, list_of({{.end = layout.size()}}));
    EXPECT_LT(seconds_of(played.end), 1.1 * (seconds_of(layout.floor.work) + 15) / 3.5);
  });
}

TEST(Queue, ServesFarMoreWorkersThanExpectedWithFewCalls) {
  const QueueLayout layout = layout_of(plan_of(std::vector<Micros>(20'000, k_second)), 4);
  const Played played = play(layout, std::vector<Machine>(200));
  EXPECT_LT(played.calls, 200 * 12);
  EXPECT_LT(played.end, 110 * k_second);
}

TEST(Queue, BeginsWithVeryLongTestsAndThenLikelyFailures) {
  std::vector<Micros> times(40, k_second);
  times[7] = 30 * k_second;
  times[20] = 3 * k_second;
  Plan plan = plan_of(times);
  plan.tests[31].probability = 0.9F;
  const QueueLayout layout = layout_of(plan, 4);
  EXPECT_EQ(Ranks(layout.ranks.begin(), layout.ranks.begin() + 2), (Ranks{7, 31}));
}

TEST(Queue, NeverSeparatesTestsThatDependOnEachOther) {
  Plan plan = plan_of(std::vector<Micros>(6, 10 * k_second));
  plan.dependencies = {{.test = file_number(5), .needs = file_number(0)}};
  const QueueLayout layout = layout_of(plan, 100);
  QueueState state{.lease = k_lease};
  Queue queue(layout, state, 1);
  std::vector<std::size_t> sizes(6);
  for (auto& size : sizes) size = list_of(queue.take({.worker = queue.join({})}).places).size();
  EXPECT_THAT(sizes, testing::UnorderedElementsAre(2, 1, 1, 1, 1, 0));
}

class Leases : public testing::Test {
 protected:
  std::uint32_t join(const std::string& job = "", std::int64_t attempt = 0) {
    return Queue(layout, state, time).join({.job = job, .attempt = attempt});
  }
  QueueAnswer take(const QueueRequest& request) { return Queue(layout, state, time).take(request); }

  // Only this worker is heard meanwhile.
  void outwait_a_lease(std::uint32_t worker) {
    for (int beat = 0; beat < 5; ++beat) hear_from(state, worker, time += k_lease / 4000);
  }

  // Gives the places that the worker has had.
  std::vector<Place> drain(std::uint32_t worker, Place failing = 99) {
    std::vector<Place> had;
    for (last = take({.worker = worker}); !last.places.empty();) {
      const auto places = list_of(last.places);
      append(had, places);
      last = take({.worker = worker,
                   .ended = last.batch,
                   .failed = contains(places, failing) ? ranges_of({failing}) : Places()});
    }
    return had;
  }

  QueueLayout layout = layout_of(plan_of(std::vector<Micros>(12, 10 * k_second)), 2);
  QueueState state{.lease = k_lease};
  Instant time = 1;
  QueueAnswer last;
};

TEST_F(Leases, ARepeatedCallGetsTheSameBatch) {
  const auto worker = join();
  const Places first = take({.worker = worker}).places;
  EXPECT_EQ(take({.worker = worker}).places, first);
}

TEST_F(Leases, AnOutageOfTheServerEndsNone) {
  const auto silent = join();
  const auto other = join();
  take({.worker = silent});
  time += k_lease;
  EXPECT_FALSE(contains(drain(other), 0));
  outwait_a_lease(other);
  EXPECT_TRUE(contains(drain(other), 0));
  EXPECT_TRUE(last.has_passed);
}

TEST_F(Leases, TheTestThatKillsASecondWorkerIsFatal) {
  layout.likely_end = 0;
  ASSERT_GT(list_of(take({.worker = join()}).places).size(), 1);
  const auto second = join();
  const auto third = join();
  outwait_a_lease(second);
  hear_from(state, third, time);
  const QueueAnswer suspect = take({.worker = second});
  EXPECT_EQ(std::pair(list_of(suspect.places), suspect.is_fatal), std::pair(std::vector<Place>{0}, false));
  outwait_a_lease(third);
  std::vector<Place> fatal;
  for (last = take({.worker = third}); !last.places.empty(); last = take({.worker = third, .ended = last.batch})) {
    if (last.is_fatal) append(fatal, list_of(last.places));
  }
  EXPECT_EQ(fatal, std::vector<Place>{0});
}

TEST_F(Leases, AJobThatIsRunAgainRepeatsItsFailuresOrElseAllItsTests) {
  EXPECT_EQ(drain(join("a", 1), 5).size(), 12);
  EXPECT_TRUE(drain(join("b", 2)).empty());
  EXPECT_FALSE(last.has_passed);
  EXPECT_EQ(drain(join("a", 2)), std::vector<Place>{5});
  EXPECT_TRUE(last.has_passed);
  EXPECT_FALSE(drain(join("a", 3)).empty());
  EXPECT_TRUE(drain(join("a", 3)).empty());
}

TEST_F(Leases, ATestIsLeftToAWorkerThatListsIt) {
  const auto lister = join();
  EXPECT_EQ(drain(Queue(layout, state, time).join({.unlisted = {0, 4}})).size(), 10);
  EXPECT_FALSE(last.has_passed);
  EXPECT_EQ(drain(lister), (std::vector<Place>{0, 4}));
}

TEST_F(Leases, NonsenseIsRefused) {
  const auto worker = join();
  const QueueAnswer answer = take({.worker = worker});
  EXPECT_EQ(error_of([&] { take({.worker = 7}); }), "the queue has no worker 7");
  EXPECT_EQ(error_of([&] { take({.worker = worker, .ended = answer.batch, .failed = {{.first = 0, .end = 9999}}}); }),
            "the failed tests are not those of the batch");
}

Plan plan_with_a_slow_file(int cases) {
  std::vector<Micros> times(9, 5 * k_second);
  times[0] = 60 * k_second;
  Plan plan = plan_of(times);
  plan.slow_files = {{.file = file_number(0).file()}};
  for (int n = 0; n < cases; ++n)
    plan.slow_files[0].cases.push_back({.name = fmt::format("case {}", n), .time = 59 * k_second / cases});
  return plan;
}

std::vector<SubsetAnswer> bins_of(const Plan& plan, std::size_t count, const Names& whole_files = {}) {
  const Subset subset{.plan = std::make_shared<Plan>(plan), .selection = {.chosen = plan.all()}};
  std::vector<SubsetAnswer> bins;
  for (std::size_t number = 1; number <= count; ++number)
    bins.push_back(hand_out(subset, Split{.bin = {number, count}, .whole_files = whole_files}));
  return bins;
}

TEST(FileParts, RunEachCaseOnceAlsoIfItIsUnknown) {
  for_seeds(100, [](Dice& dice) {
    const int cases = dice.between(2, 30);
    const auto bins = bins_of(plan_with_a_slow_file(cases), dice.between(2, 9));
    for (int n = 0; n < cases + 3; ++n) {
      const TestPath result = file_number(0).add("class", "case").add("testcase", std::to_string(n));
      const auto takes = [&](const SubsetAnswer& bin) { return !bin.parts.empty() && bin.parts[0].takes(result); };
      EXPECT_EQ(std::ranges::count_if(bins, takes), 1);
    }
  });
}

TEST(FileParts, EvenOutTheBinsUnlessTheFileAsksForItsOrder) {
  const Plan plan = plan_with_a_slow_file(20);
  for (const auto& bin : bins_of(plan, 4)) EXPECT_LT(bin.own_totals().expected, 30 * k_second);
  const auto whole = bins_of(plan, 4, {file_number(0).file()});
  EXPECT_TRUE(std::ranges::all_of(whole, &std::vector<FilePart>::empty, &SubsetAnswer::parts));
  EXPECT_THAT(whole[1].notes, testing::ElementsAre(testing::HasSubstr("tests/t000.py (it asks to run in order)")));
}

TEST(FileParts, AFileIsTracedOnlyWithAllItsParts) {
  const FileCut cut{.file = "a.js", .pieces = {{}, {.names = {"b"}}, {.names = {"c"}}}};
  Traces traces{.tests = {{.path = traced_part(cut.part({0, 2}))}, {.path = TestPath::of_file("b.js")}}};
  Traces lacking = traces;
  doubt_incomplete_parts(lacking);
  EXPECT_EQ(std::pair(lacking.tests[0].is_partial, lacking.tests[1].is_partial), std::pair(true, false));
  traces.tests.push_back({.path = traced_part(cut.part({1}))});
  doubt_incomplete_parts(traces);
  EXPECT_TRUE(std::ranges::none_of(traces.tests, &TracedTest::is_partial));
}

}  // namespace
}  // namespace smart_tests
