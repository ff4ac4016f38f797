#include <gmock/gmock.h>

#include "base/sorted.h"
#include "memory_store.h"
#include "predict/learning.h"
#include "predict/model.h"
#include "predict/refit.h"
#include "service/explanations.h"
#include "service/lookup.h"
#include "service/subsetting.h"
#include "support.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

Report random_report(Dice& dice, int tests) {
  Report report{.name = "report.xml", .runner = "file", .origin = {.upload = 1}};
  for (int test = 0; test < tests; ++test) {
    for (const char* name : {"x", "y"}) {
      Status status = dice.one_in(15) ? Status::failed : Status::passed;
      if (dice.one_in(30)) status = Status::skipped;
      report.cases.push_back({.path = file_number(test).add("testcase", name),
                              .status = status,
                              .duration = dice.between(50'000, 4'500'000)});
    }
  }
  return report;
}

Build numbered_build(int number, int commit) {
  const Instant time = Instant{1000} * number;
  return {.name = std::to_string(number),
          .repositories = {{.commit = std::to_string(commit)}},
          .time = time,
          .position = time};
}

// Makes random builds on two branches and in two flavors, with retried jobs, reruns, and runs that were cut short.
std::vector<std::vector<SessionRecord>> random_builds(Dice& dice) {
  std::vector<std::vector<SessionRecord>> builds(dice.between(1, 30));
  int number = 0;
  for (auto& sessions : builds) {
    ++number;
    Build build = numbered_build(number, dice.one_in(4) ? number - 1 : number);
    build.branch = dice.one_in(3) ? "topic" : "main";
    for (int session = dice.between(1, 3); session > 0; --session) {
      sessions.push_back({.session = {.suite = "unit",
                                      .flavors = {{"os", dice.one_in(3) ? "mac" : "linux"}},
                                      .started_at = std::ssize(sessions),
                                      .change = {.known = true, .paths = {file_number(dice.between(0, 7)).file()}},
                                      .build = build},
                          .reports = {random_report(dice, dice.one_in(5) ? 3 : 8)}});
    }
  }
  return builds;
}

std::string recounted(const std::vector<std::vector<SessionRecord>>& builds) {
  History history;
  for (const auto& sessions : builds) {
    refit_if_due(history.model, built_in_prior());
    learn_build(history, sessions[0].session.build, runs_of(sessions, {}), {.prior = &built_in_prior()});
  }
  return history.packed();
}

// Uploads each report in pieces, some of them twice, and all in random order.
void upload_piecemeal(Dice& dice, const std::vector<std::vector<SessionRecord>>& builds,
                      std::span<const MemoryStore> stores) {
  std::vector<std::function<void()>> uploads;
  for (const auto& sessions : builds) {
    for (const auto& record : sessions) {
      const MemoryStore& store = stores[dice.between(0, static_cast<int>(stores.size()) - 1)];
      const SessionName name = store.start(record);
      std::vector<Report> pieces(dice.between(1, 3), {.runner = "file", .origin = {.upload = 1}});
      for (const auto& result : record.reports[0].cases)
        pieces[dice.between(0, static_cast<int>(pieces.size()) - 1)].cases.push_back(result);
      pieces.push_back(pieces[0]);
      for (const auto& piece : pieces) uploads.emplace_back([&store, name, piece] { store.upload(name, piece); });
      // Uploads only append, so the history is read between them to leave a checkpoint that a later upload makes out of
      // date.
      uploads.emplace_back([&store] { static_cast<void>(store.history()); });
    }
  }
  dice.shuffle(uploads);
  for (const auto& upload : uploads) upload();
}

TEST(StoredHistory, EqualsAFullRecountWhateverTheOrderOfUploads) {
  for_seeds(12, [](Dice& dice) {
    const auto builds = random_builds(dice);
    const std::vector<MemoryStore> stores(1);
    upload_piecemeal(dice, builds, stores);
    EXPECT_TRUE(stores[0].history() == recounted(builds));
  });
}

TEST(StoredHistory, EqualsAFullRecountAfterMergingStoresInAnyOrder) {
  for_seeds(8, [](Dice& dice) {
    const auto builds = random_builds(dice);
    const std::vector<MemoryStore> stores(3);
    upload_piecemeal(dice, builds, stores);
    std::vector order{0, 1, 2, 1, 0};
    dice.shuffle(order);
    for (const int source : order) stores[0].import(stores[source].exported());
    EXPECT_TRUE(stores[0].history() == recounted(builds));
  });
}

TEST(StoredHistory, IsLearnedOnceAndNotForTheBuildThatIsStillUploading) {
  Dice dice(1);
  const MemoryStore memory;
  const auto session_of = [&](int number) { return Session{.suite = "unit", .build = numbered_build(number, number)}; };
  for (const int number : {1, 2}) memory.upload(memory.start({.session = session_of(number)}), random_report(dice, 4));
  SuiteHistory history(memory.store(), ensure_suite(memory.store(), "unit"));
  EXPECT_EQ(fully_tested_commits(memory.store(), session_of(2)), Names{"1"});
  EXPECT_TRUE(history.is_behind());
  EXPECT_EQ(fully_tested_commits(memory.store(), session_of(3)), (Names{"1", "2"}));
  memory.spoil_results();
  EXPECT_EQ(history.latest().builds, 2);
}

TEST(StoredHistory, LearnsNothingFromARunnerThatRightlyHadNoTests) {
  const MemoryStore memory;
  const CaseResult note{.path = TestPath().add("testsuite", "no tests to run"), .cause = Cause::no_test};
  memory.upload(memory.start({.session = {.suite = "unit", .build = numbered_build(1, 1)}}), {.cases = {note}});
  EXPECT_EQ(memory.history(), History().packed());
}

TEST(Reasons, StayAsTheyWereWhateverIsLearnedLater) {
  Dice dice(1);
  const MemoryStore memory;
  int builds = 0;
  const auto new_session = [&] {
    ++builds;
    return memory.start({.session = {.suite = "unit", .build = numbered_build(builds, builds)}});
  };
  for (int build = 0; build < 5; ++build) memory.upload(new_session(), random_report(dice, 20));
  SubsetRequest request{.session = new_session()};
  for (int test = 0; test < 21; ++test) request.candidates.push_back(file_number(test));
  const auto plan = answer_request(memory.store(), request).subset.plan;
  const auto reasons = reasons_for(memory.store(), *plan, plan->all());
  EXPECT_TRUE(plan->tests.front().reason.empty());
  EXPECT_THAT(reasons, testing::Contains(testing::StartsWith("new: it has no recorded result")));
  EXPECT_THAT(reasons, testing::Contains(testing::HasSubstr("of its last 5 runs")));

  for (int build = 0; build < 40; ++build) memory.upload(new_session(), random_report(dice, 21));
  const History later = History::unpacked(memory.history());
  EXPECT_GT(later.model.fits_adopted + later.model.fits_rejected, 0);
  EXPECT_EQ(reasons_for(memory.store(), *plan, plan->all()), reasons);
}

TEST(Catalog, GivesEachPathOneNumberWhicheverWayItIsAsked) {
  for_seeds(20, [](Dice& dice) {
    const MemoryStore memory;
    const Store store = memory.store();
    std::map<TestPath, Catalog::Number> numbers;
    for (int upload = 0; upload < 10; ++upload) {
      store.database.transact(Access::write, store.workspace, [&] {
        Catalog catalog(store, ensure_suite(store, "unit"));
        for (int report = dice.between(1, 3); report > 0; --report) {
          std::vector<TestPath> paths(dice.between(0, 20));
          for (auto& path : paths) path = file_number(dice.between(0, 60));
          if (dice.one_in(2)) catalog.add_all(paths);
          for (const auto& path : paths) {
            const auto number = catalog.number_of(path);
            EXPECT_EQ(numbers.try_emplace(path, number).first->second, number);
            EXPECT_EQ(catalog.path(number), path);
          }
          catalog.save();
        }
        EXPECT_EQ(catalog.size(), numbers.size() + 1);
      });
    }
  });
}

TEST(Workers, AgreeWhateverIsRecordedBetweenThemAndHoweverTheyListTheTests) {
  for_seeds(25, [](Dice& dice) {
    const MemoryStore memory;
    const int tests = dice.between(4, 40);
    int builds = 0;
    const auto new_session = [&](int commit) {
      return memory.start({.session = {.suite = "unit", .build = numbered_build(++builds, commit)}});
    };
    for (int past = dice.between(0, 12); past > 0; --past) memory.upload(new_session(past), random_report(dice, tests));

    SubsetRequest request{.policy = {.goal = {.kind = dice.one_in(2) ? Goal::Kind::target : Goal::Kind::confidence,
                                              .share = dice.between(30, 90) / 100.0}}};
    for (int test = 0; test < tests; ++test) request.candidates.push_back(file_number(test));
    std::vector<TestPath> subset;
    const auto ask = [&](std::size_t bin) {
      request.session = new_session(1000);
      request.split = {.bin = {.number = bin, .count = 4}};
      dice.shuffle(request.candidates);
      const Subset answer = answer_request(memory.store(), request).subset;
      memory.upload(request.session, random_report(dice, tests));
      memory.upload(new_session(2000 + builds), random_report(dice, tests));
      if (subset.empty()) subset = answer.plan->paths(answer.selection.chosen);
      return answer.plan->paths(answer.handed);
    };

    const std::vector bins{ask(1), ask(2), ask(3), ask(4)};
    EXPECT_EQ(ask(2), bins[1]);
    std::vector<TestPath> run;
    for (const auto& bin : bins) append(run, bin);
    std::ranges::sort(run);
    std::ranges::sort(subset);
    EXPECT_EQ(run, subset);
  });
}

}  // namespace
}  // namespace smart_tests
