#pragma once

#include "predict/calibration.h"
#include "predict/learning.h"
#include "predict/model.h"
#include "predict/ranking.h"
#include "predict/reasons.h"
#include "support.h"
#include "verdict/runs.h"

namespace smart_tests {

// A suite's history, written a build at a time.
class HistoryFixture : public testing::Test {
 protected:
  // Learns one build. `letters` has a letter for each test: P (passed), F (failed), S (skipped), or a space for a test
  // that did not run.
  RunFindings run(const std::string& commit, std::string_view letters, SessionRecord record = {}) {
    Build& build = record.session.build;
    build.name = std::to_string(history.builds);
    build.position += history.builds;
    build.repositories = {{.commit = commit}};
    Report& report = record.reports.emplace_back();
    for (int test = 0; test < std::ssize(letters); ++test) {
      if (letters[test] == ' ') continue;
      report.cases.push_back({.path = file_number(test).add("testcase", case_name),
                              .status = static_cast<Status>(std::string_view("PFS").find(letters[test])),
                              .duration = seconds * k_second});
    }
    return learn_build(history, build, runs_of({&record, 1}, {}), {.prior = &built_in_prior()}).at(0);
  }

  static SessionRecord on(std::string branch) { return {.session = {.build = {.branch = std::move(branch)}}}; }
  static SessionRecord in_flavor(std::string name) { return {.session = {.flavors = {{"flavor", std::move(name)}}}}; }

  static SessionRecord with_subset(int candidates, Ranks handed) {
    auto plan = std::make_shared<Plan>();
    for (int test = 0; test < candidates; ++test) plan->tests.push_back({.path = file_number(test)});
    return {.subsets = {{.plan = plan, .handed = std::move(handed)}}};
  }

  const TestStats& stats(int test) { return history.tests().at(history.index_of(file_number(test)).value_or(-1)); }
  std::vector<PastBreak> breaks(const Change& change = {}) { return past_breaks(history, change, {}); }

  Plan plan(std::span<const TestPath> tests, const Change& change = {}, std::string branch = "",
            std::string flavor = "") {
    const RankingInput question{
        .candidates = tests, .change = change, .line = std::move(branch), .flavor = std::move(flavor)};
    Ranking ranking = make_ranking(history, question, {}, {.prior = built_in_prior(), .rules = {}});
    Explainer explainer(ranking.plan, ranking.clues, built_in_prior(), history.model.forest);
    for (auto& test : ranking.plan.tests) test.reason = explainer.reason_of(test);
    return std::move(ranking.plan);
  }

  RankedTest ranked(const TestPath& test, const Change& change = {}, std::string branch = "") {
    return plan({&test, 1}, change, std::move(branch)).tests.at(0);
  }

  History history;
  std::string case_name = "x";
  int seconds = 1;
};

}  // namespace smart_tests
