#include "domain/run.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

// The number of a session, and the time of a report in it.
using Moment = std::pair<std::size_t, Instant>;

constexpr Micros k_untimed = -1;

// What all reports say of a case. Reports go by their places in time, from 1.
struct Verdict {
  const CaseResult* result = nullptr;
  CaseId id = 0;
  Micros duration = k_untimed;
  Micros duration_in_report = k_untimed;
  std::uint32_t last_pass = 0;
  std::uint32_t last_failure = 0;
  // So far in the report at hand.
  bool mentioned = false;
  bool passed = false;
  bool failed = false;

  [[nodiscard]] Outcome outcome() const {
    if (last_failure > last_pass) return Outcome::failed;
    if (last_failure != 0) return Outcome::flaky;
    return last_pass != 0 ? Outcome::passed : Outcome::skipped;
  }
};

using Verdicts = std::vector<Verdict>;

void add_report(const Report& report, std::uint32_t place, Verdicts& verdicts, HashIndex& index) {
  std::vector<std::uint32_t> mentioned;
  for (const auto& result : report.cases) {
    const CaseId id = result.id();
    const auto known = index.find(id, [&](std::uint32_t number) { return verdicts[number].id == id; });
    const std::uint32_t number = known.value_or(verdicts.size());
    if (!known) index.add(id, number);
    Verdict& verdict = known ? verdicts[number] : verdicts.emplace_back(Verdict{.result = &result, .id = id});
    if (!std::exchange(verdict.mentioned, true)) mentioned.push_back(number);
    if (result.source.text() > verdict.result->source.text()) verdict.result = &result;
    verdict.passed |= result.status == Status::passed;
    verdict.failed |= result.status == Status::failed;
    if (result.status == Status::failed || result.status == Status::retried)
      verdict.last_failure = std::max(verdict.last_failure, place);
    // A Go test's time includes that of its subtests.
    if (result.duration && !result.path.text().contains("#subtest="))
      verdict.duration_in_report = std::max<Micros>(0, verdict.duration_in_report) + *result.duration;
  }
  for (const auto number : mentioned) {
    Verdict& verdict = verdicts[number];
    if (verdict.passed && !verdict.failed) verdict.last_pass = std::max(verdict.last_pass, place);
    verdict.duration = std::max(verdict.duration, std::exchange(verdict.duration_in_report, k_untimed));
    verdict.mentioned = verdict.passed = verdict.failed = false;
  }
}

Verdicts verdicts_of(const std::vector<const SessionRecord*>& sessions) {
  std::vector<Moment> moments;
  std::size_t most = 0;
  for (std::size_t session = 0; session < sessions.size(); ++session) {
    for (const auto& report : sessions[session]->reports) {
      moments.emplace_back(session, report.time);
      most += report.cases.size();
    }
  }
  sort_unique(moments);
  Verdicts verdicts;
  verdicts.reserve(most);
  HashIndex index;
  for (std::size_t session = 0; session < sessions.size(); ++session) {
    for (const auto& report : sessions[session]->reports)
      add_report(report,
                 static_cast<std::uint32_t>(1 + std::ranges::lower_bound(moments, Moment(session, report.time)) -
                                            moments.begin()),
                 verdicts, index);
  }
  return verdicts;
}

Tags tags_of(const CaseResult& result) {
  Tags tags;
  for (const auto& tag : result.tags) tags.any.push_back(lower(tag));
  sort_unique(tags.any);
  tags.all = tags.any;
  return tags;
}

void count_case(const Verdict& verdict, CaseCounts& counts) {
  const Outcome outcome = verdict.outcome();
  ++counts.cases;
  counts.passed += outcome == Outcome::passed || outcome == Outcome::flaky ? 1 : 0;
  counts.flaky += outcome == Outcome::flaky ? 1 : 0;
  counts.failed += outcome == Outcome::failed ? 1 : 0;
  counts.skipped += outcome == Outcome::skipped ? 1 : 0;
  counts.duration += std::max<Micros>(0, verdict.duration);
}

void roll_up(const Verdicts& verdicts, const Altitude& altitude, Run& run) {
  std::vector<std::pair<std::string_view, const Verdict*>> by_test;
  by_test.reserve(verdicts.size());
  for (const auto& verdict : verdicts) by_test.emplace_back(altitude.test_of(verdict.result->path), &verdict);
  // Reports mostly come in order.
  if (!std::ranges::is_sorted(by_test)) std::ranges::sort(by_test);
  // Room that stays untouched costs nothing, and growing would.
  run.tests.reserve(verdicts.size());
  run.passed_cases.reserve(verdicts.size());
  for (const auto& [name, verdict] : by_test) {
    if (run.tests.empty() || run.tests.back().path.text() != name) {
      run.tests.push_back({.path = TestPath::from_canonical(name), .tags = tags_of(*verdict->result)});
    } else {
      run.tests.back().tags.merge(tags_of(*verdict->result));
    }
    count_case(*verdict, run.cases);
    TestOutcome& test = run.tests.back();
    const Outcome outcome = verdict->outcome();
    test.outcome = std::max(test.outcome, outcome);
    if (const std::string& source = verdict->result->source.text(); source > test.source) test.source = source;
    if (verdict->duration != k_untimed) test.duration = test.duration.value_or(0) + verdict->duration;
    if (outcome == Outcome::skipped) continue;
    (outcome == Outcome::failed ? test.failed_cases : run.passed_cases).push_back(verdict->id);
  }
  run.index.reserve(run.tests.size());
  for (auto& test : run.tests) {
    sort_unique(test.failed_cases);
    run.index.add(stable_hash(test.path.text()), static_cast<std::uint32_t>(run.index.size()));
  }
  sort_unique(run.passed_cases);
}

}  // namespace

bool lost_a_report(const SessionRecord& record) {
  return std::ranges::any_of(record.reports, [&](const Report& broken) {
    return !broken.error.empty() && std::ranges::none_of(record.reports, [&](const Report& sound) {
      return sound.error.empty() && sound.name == broken.name;
    });
  });
}

const TestOutcome* Run::find(std::string_view path_text) const {
  const auto number =
      index.find(stable_hash(path_text), [&](std::uint32_t each) { return tests[each].path.text() == path_text; });
  return number ? &tests[*number] : nullptr;
}

std::vector<const TestOutcome*> Run::find_all(std::span<const TestPath> sorted) const {
  std::vector<const TestOutcome*> found;
  found.reserve(sorted.size());
  auto next = tests.begin();
  for (const auto& path : sorted) {
    next = std::find_if(next, tests.end(), [&](const TestOutcome& test) { return test.path >= path; });
    found.push_back(next != tests.end() && next->path == path ? &*next : nullptr);
  }
  return found;
}

Run run_of(const std::string& flavor, const std::vector<const SessionRecord*>& sessions, const Altitude& altitude) {
  Run run{.flavor = flavor};

  for (const SessionRecord* record : sessions) {
    std::ranges::copy_if(record->subsets, std::back_inserter(run.subsets),
                         [](const Subset& subset) { return !subset.handed.empty(); });
    run.change.merge(record->session.change);
    run.whole_suite |= record->session.whole_suite;
    run.lost_reports |= lost_a_report(*record);
  }
  roll_up(verdicts_of(sessions), altitude, run);
  return run;
}

std::vector<Run> runs_of(std::span<const SessionRecord> sessions, const Altitude& altitude) {
  std::map<std::string, std::vector<const SessionRecord*>> by_flavor;
  for (const auto& record : sessions) {
    if (!record.reports.empty()) by_flavor[flavor_label(record.session.flavors)].push_back(&record);
  }
  std::vector<Run> runs;
  for (const auto& [flavor, records] : by_flavor) {
    Run run = run_of(flavor, records, altitude);
    if (!run.tests.empty()) runs.push_back(std::move(run));
  }
  return runs;
}

}  // namespace smart_tests
