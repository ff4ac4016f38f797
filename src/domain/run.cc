#include "domain/run.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

// What one report says of a case.
struct Mention {
  const CaseResult* result = nullptr;
  bool passed = false;
  bool failed = false;
  bool retried = false;
  std::optional<Micros> duration;
};

// The session, counted from 1, and the time of a report in it.
using Moment = std::pair<std::size_t, Instant>;

// What all reports say of it.
struct Verdict {
  const CaseResult* result = nullptr;
  Moment last_pass;
  Moment last_failure;
  std::optional<Micros> duration;

  [[nodiscard]] Outcome outcome() const {
    if (last_failure > last_pass) return Outcome::failed;
    if (last_failure != Moment()) return Outcome::flaky;
    return last_pass != Moment() ? Outcome::passed : Outcome::skipped;
  }
};

using Verdicts = std::unordered_map<CaseId, Verdict>;

void add_time(std::optional<Micros>& total, const std::optional<Micros>& more) {
  if (more) total = total.value_or(0) + *more;
}

void add_report(const Report& report, std::size_t session, Verdicts& verdicts) {
  std::unordered_map<CaseId, Mention> mentions;
  mentions.reserve(report.cases.size());
  for (const auto& result : report.cases) {
    Mention& mention = mentions[result.id()];
    mention.result = &result;
    mention.passed |= result.status == Status::passed;
    mention.failed |= result.status == Status::failed;
    mention.retried |= result.status == Status::retried;
    // A Go test's time includes that of its subtests.
    if (!result.path.text().contains("#subtest=")) add_time(mention.duration, result.duration);
  }
  if (verdicts.empty()) verdicts.reserve(mentions.size());
  for (const auto& [id, mention] : mentions) {
    Verdict& verdict = verdicts[id];
    if (verdict.result == nullptr || mention.result->source > verdict.result->source) verdict.result = mention.result;
    if (mention.failed || mention.retried)
      verdict.last_failure = std::max(verdict.last_failure, Moment(session, report.time));
    if (mention.passed && !mention.failed)
      verdict.last_pass = std::max(verdict.last_pass, Moment(session, report.time));
    verdict.duration = std::max(verdict.duration, mention.duration);
  }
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
  counts.duration += verdict.duration.value_or(0);
}

void roll_up(const Verdicts& verdicts, const Altitude& altitude, Run& run) {
  std::vector<std::pair<std::string_view, const Verdict*>> by_test;
  by_test.reserve(verdicts.size());
  for (const auto& [id, verdict] : verdicts) by_test.emplace_back(altitude.test_of(verdict.result->path), &verdict);
  std::ranges::sort(by_test, {}, [](const auto& entry) { return entry.first; });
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
    test.source = std::max(test.source, verdict->result->source);
    add_time(test.duration, verdict->duration);
    if (outcome == Outcome::skipped) continue;
    (outcome == Outcome::failed ? test.failed_cases : run.passed_cases).push_back(verdict->result->id());
  }
  for (auto& test : run.tests) sort_unique(test.failed_cases);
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

const TestOutcome* Run::find(const TestPath& path) const {
  const auto found = std::ranges::lower_bound(tests, path, {}, &TestOutcome::path);
  return found != tests.end() && found->path == path ? &*found : nullptr;
}

Run run_of(const std::string& flavor, const std::vector<const SessionRecord*>& sessions, const Altitude& altitude) {
  Run run{.flavor = flavor};
  Verdicts verdicts;
  std::size_t number = 0;
  for (const SessionRecord* record : sessions) {
    ++number;
    for (const auto& report : record->reports) add_report(report, number, verdicts);
    std::ranges::copy_if(record->subsets, std::back_inserter(run.subsets),
                         [](const Subset& subset) { return !subset.handed.empty(); });
    run.change.merge(record->session.change);
    run.whole_suite |= record->session.whole_suite;
    run.lost_reports |= lost_a_report(*record);
  }
  roll_up(verdicts, altitude, run);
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
