#include "verdict/settled_cases.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/hash_index.h"
#include "base/sorted.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

// A result, and where it was found.
struct Mention {
  std::size_t batch = 0;
  const Report* report = nullptr;
  const CaseResult* result = nullptr;
};

bool is_plain(const CaseResult& result) {
  return result.status == Status::passed || (result.status == Status::skipped && result.cause == Cause::test);
}

// Nearly all cases simply pass. They are settled in one pass over the reports, and only the others are examined
// further.
class Tally {
 public:
  explicit Tally(std::vector<SettledCase>& cases) : cases_(cases) {}

  void add(const Report& report) {
    ++reports_;
    for (const auto& result : report.cases) {
      const std::uint32_t number = number_of(result);
      SettledCase& settled = cases_[number];
      if (result.source.value() > settled.result->source.value()) settled.result = &result;
      if (result.status == Status::passed) settled.outcome = Outcome::passed;
      if (!is_plain(result)) unusual_[number];
      // A Go test's time includes that of its subtests.
      if (!result.duration || result.path.text().contains("#subtest=")) continue;
      auto& [last_report, time_in_it] = times_[number];
      time_in_it = (std::exchange(last_report, reports_) == reports_ ? time_in_it : 0) + *result.duration;
      settled.duration = std::max(settled.duration.value_or(0), time_in_it);
    }
  }

  // Every mention of each case that did not just pass or skip itself, by the case's number.
  const std::map<std::uint32_t, std::vector<Mention>>& unusual(const std::vector<Batch>& batches) {
    for (std::size_t batch = 0; batch < batches.size() && !unusual_.empty(); ++batch) {
      for (const Report* report : batches[batch].reports) {
        for (const auto& result : report->cases) {
          if (const auto found = unusual_.find(number_of(result)); found != unusual_.end())
            found->second.push_back({.batch = batch, .report = report, .result = &result});
        }
      }
    }
    return unusual_;
  }

 private:
  std::uint32_t number_of(const CaseResult& result) {
    const CaseId id = result.id();
    if (const auto known = index_.find(id, [&](std::uint32_t each) { return cases_[each].id == id; })) return *known;
    const auto number = static_cast<std::uint32_t>(cases_.size());
    index_.add(id, number);
    cases_.push_back({.result = &result, .id = id});
    times_.emplace_back();
    return number;
  }

  std::vector<SettledCase>& cases_;
  HashIndex index_;
  std::size_t reports_ = 0;
  // For each case, the last report that had it and its time in that report.
  std::vector<std::pair<std::size_t, Micros>> times_;
  std::map<std::uint32_t, std::vector<Mention>> unusual_;
};

class Settler {
 public:
  explicit Settler(const Workers& workers) : workers_(workers) {
    for (const auto& batch : workers.batches()) has_failure_.push_back(batch.has_failure());
  }

  void settle(std::span<const Mention> mentions, SettledCase& settled) {
    const bool has_pass = settled.outcome == Outcome::passed;
    settled.excusable = settled.excused = true;
    for (const Mention& mention : mentions) {
      const CaseResult& result = *mention.result;
      settled.unreached |= is_unreached(mention) && !is_reached_later(mention, mentions);
      if (result.status == Status::passed || result.status == Status::skipped) continue;
      const bool stands = !is_cleared(mention, mentions);
      // The runs of --repeat must all pass. But from a mix of passes and failures the model learns that the test is
      // flaky.
      const auto& ending = mention.report->origin.ending;
      const bool flaked = !stands || (ending && ending->repeat && has_pass);
      settled.outcome = std::max(settled.outcome, flaked ? Outcome::flaky : Outcome::failed);
      if (stands || !settled.stands) {
        settled.failure = &result;
        settled.failed_in = &workers_.session_of(worker_of(mention)).session;
      }
      if (!stands) continue;
      settled.stands = true;
      settled.excusable &= can_be_excused(result, *mention.report);
      settled.excused &= result.quarantined;
    }
    settled.excusable &= settled.stands;
    settled.excused &= settled.excusable;
  }

 private:
  [[nodiscard]] const Worker& worker_of(const Mention& mention) const {
    return workers_.all()[workers_.batches()[mention.batch].worker];
  }

  // A skip is a result only if the test chose it.
  [[nodiscard]] bool is_unreached(const Mention& mention) const {
    const Cause cause = mention.result->cause;
    if (mention.result->status != Status::skipped || cause == Cause::test) return false;
    if (cause == Cause::stop || has_failure_[mention.batch]) return true;
    // Nothing failed. So the test's dependency was either skipped for its own reasons, or our selection separated it
    // from the test. The latter is possible only if the runner was handed just a part of the plan.
    return cause == Cause::dependency &&
           std::ranges::any_of(workers_.session_of(worker_of(mention)).subsets, [](const Subset& subset) {
             return !subset.handed.empty() && subset.handed.size() < subset.plan->tests.size();
           });
  }

  [[nodiscard]] bool is_reached_later(const Mention& skip, std::span<const Mention> mentions) const {
    // If CI ran the job again, only the later attempt has to reach the test.
    if (worker_of(skip).rerun) return true;
    return std::ranges::any_of(mentions, [&](const Mention& other) {
      const bool shares_queue = !worker_of(skip).queue.empty() && worker_of(skip).queue == worker_of(other).queue;
      const bool shares_work = other.batch != skip.batch && (shares_queue || &worker_of(other) == &worker_of(skip));
      return !is_unreached(other) &&
             (shares_work || workers_.is_retried_by(skip.batch, *skip.report, other.batch, *other.report));
    });
  }

  bool is_cleared(const Mention& failure, std::span<const Mention> mentions) {
    const auto& ending = failure.report->origin.ending;
    const bool marked = failure.result->status == Status::retried;
    // Two reports without an origin may each count as a retry of the other. So such a report clears a failure only if
    // the case did not fail in it too.
    const auto also_failed = [&](const Report* report) {
      return std::ranges::any_of(mentions, [&](const Mention& each) {
        return each.report == report && each.result->status == Status::failed;
      });
    };
    const auto clears = [&](const Mention& other) {
      const Status status = other.result->status;
      if (status != Status::passed && status != Status::failed) return false;
      if (other.report == failure.report) return marked;
      if (ending && ending->repeat && &worker_of(other) == &worker_of(failure)) return false;
      // A retry that fails also clears the first failure, because the retry's own failure is then judged in its place.
      return workers_.is_retried_by(failure.batch, *failure.report, other.batch, *other.report) &&
             (other.report->origin.upload != 0 || !also_failed(other.report));
    };
    if (std::ranges::any_of(mentions, clears)) return true;
    return is_a_test(*failure.result, *failure.report) ? is_rerun_under_another_id(failure)
                                                       : is_gone_on_a_retry(failure);
  }

  // A case with a random parameter has a new id when CI runs its job again, and the result under that id takes its
  // place.
  bool is_rerun_under_another_id(const Mention& failure) {
    const bool may_have_rerun = worker_of(failure).rerun || !worker_of(failure).queue.empty();
    const std::string stable = may_have_rerun ? failure.result->path.stable_part() : "";
    if (stable.empty() || stable == failure.result->path.text()) return false;
    const auto& before = tests_in(failure.batch, "");
    const auto stands_in = [&](const CaseResult& result) {
      return result.status != Status::skipped && result.path.prefix(1) == failure.result->path.prefix(1) &&
             !sorted_contains(before, result.id()) && result.path.stable_part() == stable;
    };
    return std::ranges::any_of(workers_.batches(), [&](const Batch& batch) {
      const std::size_t worker = workers_.batches()[failure.batch].worker;
      return (workers_.is_rerun_as(worker, batch.worker) || workers_.repeats_for_queue(worker, batch.worker)) &&
             std::ranges::any_of(batch.reports,
                                 [&](const Report* report) { return std::ranges::any_of(report->cases, stands_in); });
    });
  }

  [[nodiscard]] bool is_in_a_handed_test(const Mention& error) const {
    const TestPath& path = error.result->path;
    return std::ranges::any_of(workers_.session_of(worker_of(error)).subsets, [&](const Subset& subset) {
      return std::ranges::any_of(subset.handed, [&](Rank rank) {
        const TestPath& test = subset.plan->tests[rank].path;
        return path.prefix(test.depth()) == test.text();
      });
    });
  }

  // An error outside tests never has a passing result. It is cleared when a retry runs all the tests around it and the
  // error does not come back.
  bool is_gone_on_a_retry(const Mention& error) {
    const std::string_view holder = error.result->path.prefix(1);
    const bool is_global = holder.starts_with("testsuite=") || holder.starts_with("testcase=");
    const std::vector<CaseId>& around = tests_in(error.batch, is_global ? "" : holder);
    const std::size_t worker = workers_.batches()[error.batch].worker;
    const auto& ending = error.report->origin.ending;
    // A runner that stays for several batches may fail for a test of any of them.
    const bool needs_all = !worker_of(error).queue.empty() && !is_in_a_handed_test(error);
    if (needs_all && workers_.is_repeated_whole(worker)) return true;
    return std::ranges::any_of(workers_.retries_of(error.batch), [&](std::size_t retry) {
      if (workers_.is_rerun_as(worker, workers_.batches()[retry].worker))
        return !tests_in(retry, is_global ? "" : holder).empty() ||
               (ending && workers_.batches()[retry].origin().ending);
      const std::vector<CaseId>& again = tests_in(retry, is_global ? "" : holder);
      if (needs_all && workers_.batches()[retry].worker != worker) return false;
      return !(ending && ending->repeat) && !(is_global ? around : again).empty() &&
             std::ranges::includes(again, around);
    });
  }

  // The tests that a batch ran in a file, class or package, or in all of them if `holder` is empty. Sorted.
  const std::vector<CaseId>& tests_in(std::size_t batch, std::string_view holder) {
    const auto [entry, is_new] = tests_by_holder_.try_emplace(batch);
    auto& tests = entry->second;
    if (!is_new) return tests[holder];
    tests[""] = workers_.batches()[batch].tests_run();
    for (const Report* report : workers_.batches()[batch].reports) {
      for (const auto& result : report->cases) {
        if (sorted_contains(tests[""], result.id())) tests[result.path.prefix(1)].push_back(result.id());
      }
    }
    for (auto& [name, ids] : tests) sort_unique(ids);
    return tests[holder];
  }

  const Workers& workers_;
  std::vector<bool> has_failure_;  // For each batch.
  std::map<std::size_t, std::map<std::string_view, std::vector<CaseId>>> tests_by_holder_;
};

}  // namespace

SettledCases::SettledCases(const Workers& workers) {
  // Reserved memory costs nothing until it is touched, whereas growing the vector would copy it.
  std::size_t most = 0;
  for (const SessionRecord* record : workers.sessions()) {
    for (const auto& report : record->reports) most += report.cases.size();
  }
  cases_.reserve(most);
  Tally tally(cases_);
  for (const auto& batch : workers.batches()) {
    for (const Report* report : batch.reports) tally.add(*report);
  }
  Settler settler(workers);
  for (const auto& [number, mentions] : tally.unusual(workers.batches())) settler.settle(mentions, cases_[number]);
}

CaseCounts SettledCases::counts() const {
  CaseCounts counts{.cases = cases_.size()};
  for (const auto& each : cases_) {
    counts.passed += each.outcome == Outcome::passed || (each.outcome == Outcome::flaky && !each.stands) ? 1 : 0;
    counts.flaky += each.outcome == Outcome::flaky && !each.stands ? 1 : 0;
    counts.failed += each.stands ? 1 : 0;
    counts.skipped += each.outcome == Outcome::skipped ? 1 : 0;
    counts.duration += each.duration.value_or(0);
  }
  return counts;
}

}  // namespace smart_tests
