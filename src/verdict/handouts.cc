#include "verdict/handouts.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "verdict/attendance.h"
#include "verdict/shared_work.h"

namespace smart_tests {
namespace {

using Reports = std::vector<const Report*>;
using Paths = std::vector<const TestPath*>;

// The tests that should have a result, each once.
class DueTests {
 public:
  void add(const Subset& subset, Rank rank) {
    const TestPath& path = subset.plan->tests[rank].path;
    if (index_.add(path, static_cast<std::uint32_t>(paths.size()))) {
      paths.push_back(&path);
      required.push_back(false);
    }
    if (must_have_a_result(subset, rank)) required[index_.find(path).value_or(0)] = true;
  }

  void add_handed(const Subset& subset) {
    for (const Rank rank : subset.handed) add(subset, rank);
  }

  Paths paths;
  std::vector<bool> required;  // For each path, whether it is known to hold a test.

 private:
  PathIndex index_;
};

void add_reports(const SessionRecord& record, Reports& reports) {
  for (const auto& report : record.reports) reports.push_back(&report);
}

Reports all_reports(const Sessions& sessions) {
  Reports reports;
  for (const SessionRecord* record : sessions) add_reports(*record, reports);
  return reports;
}

std::set<const Plan*> plans_of(const Sessions& sessions) {
  std::set<const Plan*> plans;
  for (const SessionRecord* record : sessions) {
    for (const auto& subset : record->subsets) plans.insert(subset.plan.get());
  }
  return plans;
}

// The candidates of any of the sessions' plans, up to this priority.
PathIndex listed_in(const Sessions& sessions, Priority lowest = Priority::excluded) {
  PathIndex listed;
  for (const Plan* plan : plans_of(sessions)) {
    for (const auto& test : plan->tests) {
      if (test.priority <= lowest) listed.add(test.path);
    }
  }
  return listed;
}

// The candidates that every worker lists. A result outside this set may be a case to which different workers give
// different ids.
PathIndex listed_by_all(const Sessions& sessions) {
  std::optional<PathIndex> so_far;
  for (const Plan* plan : plans_of(sessions)) {
    PathIndex common;
    for (const auto& test : plan->tests) {
      if (!so_far || so_far->contains(test.path)) common.add(test.path);
    }
    so_far = std::move(common);
  }
  return std::move(so_far).value_or(PathIndex());
}

PathIndex handed_in(const Sessions& sessions) {
  PathIndex handed;
  for (const SessionRecord* record : sessions) {
    for (const auto& subset : record->subsets) {
      for (const Rank rank : subset.handed) handed.add(subset.plan->tests[rank].path);
    }
  }
  return handed;
}

// One of the `wanted` subsets for each plan and selection.
std::vector<const Subset*> distinct_selections(const Sessions& sessions,
                                               const std::function<bool(const Subset&)>& wanted) {
  std::vector<const Subset*> distinct;
  for (const SessionRecord* record : sessions) {
    for (const auto& subset : record->subsets) {
      const auto is_alike = [&](const Subset* other) {
        return other->plan == subset.plan && other->selection.chosen == subset.selection.chosen;
      };
      if (wanted(subset) && std::ranges::none_of(distinct, is_alike)) distinct.push_back(&subset);
    }
  }
  return distinct;
}

class Checker {
 public:
  Checker(const Workers& workers, LedgerScope extent, const std::string& label)
      : workers_(workers), extent_(extent), label_(label) {
    for (std::size_t session = 0; session < workers.sessions().size(); ++session) {
      if (!workers.is_replaced(session)) current_.push_back(workers.sessions()[session]);
    }
  }

  HandoutCheck check() {
    for (std::size_t session = 0; session < workers_.sessions().size(); ++session) {
      const bool is_shared = extent_ != LedgerScope::session && !queue_of(*workers_.sessions()[session]).empty();
      if (!workers_.is_replaced(session) && !is_shared) check_session(session);
    }
    if (extent_ != LedgerScope::session) {
      check_queues();
      append(found_.missing, files_lacking_parts(current_));
    }
    check_undivided_selections();
    if (must_check_all_bins()) {
      const bool all_ran = check_bins_cover_selection();
      if (extent_ != LedgerScope::reported) check_bins(all_ran);
    }
    sort_unique(found_.missing);
    sort_unique(found_.never_reported);
    return std::move(found_);
  }

 private:
  // A session counts only its own reports and those of its retries, since another matrix job may have run the same
  // tests.
  [[nodiscard]] Reports reports_for(std::size_t session) const {
    const SessionRecord& record = *workers_.sessions()[session];
    Reports reports;
    add_reports(record, reports);
    for (const auto& worker : workers_.in_session(session)) add_retries(worker, reports);
    return reports;
  }

  void add_retries(const Worker& worker, Reports& reports) const {
    for (const std::size_t retry : worker.batches.empty() ? worker.batches : workers_.retries_of(worker.batches[0]))
      append(reports, workers_.batches()[retry].reports);
  }

  // Checks one job of a session in which several jobs each ask for their own tests.
  void check_worker(const Worker& worker) {
    const SessionRecord& record = workers_.session_of(worker);
    DueTests due;
    for (const Subset* subset : worker.subsets) due.add_handed(*subset);
    Reports reports;
    for (const Worker& each : workers_.in_session(worker.session)) {
      // A job may call `run` with several commands.
      for (const std::size_t batch : each.subsets == worker.subsets ? each.batches : std::vector<std::size_t>())
        append(reports, workers_.batches()[batch].reports);
    }
    add_retries(worker, reports);
    note_absent(due, reports, [&] { return listed_in({&record}); });
    if (reports.empty() && !due.paths.empty()) {
      add_absence(
          fmt::format("job '{}' of {} recorded no results in session {}", worker.job.name, label_, record.session.id));
    }
  }

  void check_session(std::size_t session) {
    const SessionRecord& record = *workers_.sessions()[session];
    if (!workers_.in_session(session).front().subsets.empty()) {
      for (const Worker& worker : workers_.in_session(session)) {
        if (!worker.rerun) check_worker(worker);
      }
      return;
    }
    DueTests due;
    for (const auto& subset : record.subsets) due.add_handed(subset);
    const std::size_t absent = note_absent(due, reports_for(session), [&] { return listed_in({&record}); });
    const bool has_results =
        std::ranges::any_of(record.reports, [](const Report& report) { return !report.cases.empty(); });
    // A trigger's selection is the server's guess, so it does not prove that there is nothing to run.
    const bool had_tests = record.subsets.empty() || !due.paths.empty() || record.subsets.front().runner == "trigger";
    if (!has_results && had_tests && absent == due.paths.size()) {
      add_absence(record.session.id == 0
                      ? "the runner reports no test"
                      : fmt::format("session {} of {} recorded no results", record.session.id, label_));
    }
  }

  // Records the due tests that have no result, and returns how many there are.
  std::size_t note_absent(const DueTests& due, const Reports& reports, const std::function<PathIndex()>& listed) {
    const auto absent = absent_among(due.paths, reports, listed);
    for (const std::size_t n : absent)
      (due.required[n] ? found_.missing : found_.never_reported).push_back(*due.paths[n]);
    return absent.size();
  }

  // Any worker of a queue may have run any of its tests.
  void check_queues() {
    std::map<std::string_view, Sessions> queues;
    for (const SessionRecord* record : current_) queues[queue_of(*record)].push_back(record);
    queues.erase("");
    for (const auto& [queue, sessions] : queues) {
      const PathIndex still_listed = listed_in(sessions, Priority::dropped);
      const Reports reports = all_reports(sessions);
      PathIndex seen;
      // The plans are checked one at a time, since each may have its own id for a case that ran only once.
      for (const Subset* subset : distinct_selections(sessions, &Subset::is_of_one_worker)) {
        DueTests due;
        for (const Rank rank : subset->policy.observation ? subset->plan->all() : subset->selection.chosen.list()) {
          const TestPath& path = subset->plan->tests[rank].path;
          if (seen.add(path) && still_listed.contains(path)) due.add(*subset, rank);
        }
        note_absent(due, reports, [&] { return listed_by_all(sessions); });
        if (reports.empty() && !due.paths.empty()) add_absence("no results were recorded for the queue of " + label_);
      }
    }
  }

  // A selection that is split by groups is handed to nobody, so any session may have run any of its tests.
  void check_undivided_selections() {
    const auto is_handed_out = [](const Subset& subset) { return !subset.is_for_other_workers(); };
    const Reports reports = all_reports(current_);
    if (reports.empty() || !distinct_selections(current_, is_handed_out).empty()) return;
    for (const Subset* subset : distinct_selections(current_, &Subset::is_for_other_workers)) {
      DueTests due;
      for (const Rank rank : subset->selection.chosen) due.add(*subset, rank);
      note_absent(due, reports, [&] { return listed_by_all(current_); });
    }
  }

  [[nodiscard]] bool must_check_all_bins() const {
    if (extent_ != LedgerScope::session) return true;
    const auto& subsets = workers_.sessions().front()->subsets;
    const auto first = std::ranges::find_if(subsets, [](const Subset& subset) { return subset.bin.has_value(); });
    return std::ranges::any_of(subsets, [&](const Subset& subset) {
      return (subset.is_for_other_workers() && subset.policy.goal.stated) || (subset.bin && subset.bin != first->bin);
    });
  }

  // Records as missing the tests that were selected, but are in no bin and have no result. Returns true if there are
  // none.
  bool check_bins_cover_selection() {
    const auto bins = distinct_selections(current_, [](const Subset& subset) { return subset.bin.has_value(); });
    if (bins.empty()) return true;
    PathIndex settled = handed_in(current_);
    // Workers with stores of their own may select differently, and then each decides on the tests of its own bin.
    for (const Subset* subset : bins) {
      for (const Rank rank : subset->plan->all_but(subset->selection.chosen))
        settled.add(subset->plan->tests[rank].path);
    }
    // A plan may have been frozen by an earlier build. A worker that no longer lists one of the plan's tests marks that
    // test as excluded.
    const PathIndex still_listed = listed_in(current_, Priority::dropped);
    const std::size_t missing_before = found_.missing.size();
    // The plans are checked one at a time, since each may have its own id for a case that ran only once.
    for (const Subset* subset : bins) {
      DueTests due;
      for (const Rank rank : subset->selection.chosen) {
        const TestPath& path = subset->plan->tests[rank].path;
        if (settled.add(path) && still_listed.contains(path)) due.add(*subset, rank);
      }
      note_absent(due, all_reports(workers_.sessions()), [&] { return listed_by_all(current_); });
    }
    return found_.missing.size() == missing_before;
  }

  // When `subset` gets no answer it prints every test, so such a worker has done the work of some bin. Gives how many
  // such workers there may be, and whether their job names show that they all belong to the split.
  [[nodiscard]] std::pair<std::size_t, bool> workers_without_answer() const {
    const auto family_of = [](const SessionRecord* record) {
      std::string name = record->session.job.name;
      std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
      return name;
    };
    std::set<std::string> split;
    std::vector<std::string> others;
    for (const SessionRecord* record : current_) {
      if (record->session.bin ||
          std::ranges::any_of(record->subsets, [](const Subset& each) { return each.bin.has_value(); })) {
        split.insert(family_of(record));
      } else if (record->subsets.empty() && !record->reports.empty()) {
        others.push_back(family_of(record));
      }
    }
    const auto is_of_the_split = [&](const std::string& name) { return !name.empty() && split.contains(name); };
    return {others.size(), !others.empty() && std::ranges::all_of(others, is_of_the_split)};
  }

  // The jobs that asked for each bin, by the count of bins and the bin's number.
  [[nodiscard]] std::map<std::size_t, std::map<std::size_t, std::set<CiJob>>> askers_of_bins() const {
    std::map<std::size_t, std::map<std::size_t, std::set<CiJob>>> askers;
    const auto add = [&](const std::optional<Bin>& bin, const CiJob& job) {
      if (bin) askers[bin->count][bin->number].insert(job.name.empty() ? CiJob() : job);
    };
    for (const Worker& worker : workers_.all()) {
      if (worker.rerun) continue;
      for (const Subset* subset : worker.subsets) add(subset->bin, subset->job);
      if (!worker.subsets.empty()) continue;
      const SessionRecord& record = workers_.session_of(worker);
      add(record.session.bin, record.session.job);
      for (const auto& subset : record.subsets) add(subset.bin, record.session.job);
    }
    return askers;
  }

  // Each leg of a matrix has all the bins, so every bin must have been asked for equally often.
  void check_bins(bool all_ran) {
    const auto [unanswered, are_of_the_split] = all_ran ? workers_without_answer() : std::pair<std::size_t, bool>();
    for (const auto& [count, bins] : askers_of_bins()) {
      std::size_t legs = 0;
      std::size_t workers = unanswered;
      for (const auto& [number, jobs] : bins) {
        legs = std::max(legs, jobs.size());
        workers += jobs.size();
      }
      if (are_of_the_split) legs = std::max(legs, (workers + count - 1) / count);
      if (workers >= legs * count) continue;
      std::size_t first = 1;
      while (bins.contains(first) && bins.at(first).size() == legs) ++first;
      add_absence(fmt::format("{} of {} never asked for tests, such as {}/{}", counted((legs * count) - workers, "bin"),
                              label_, first, count));
    }
  }

  void add_absence(std::string text) {
    found_.problems.push_back({.kind = Problem::Kind::absence, .text = std::move(text)});
  }

  const Workers& workers_;
  LedgerScope extent_;
  const std::string& label_;
  Sessions current_;  // The sessions whose jobs CI has not run again.
  HandoutCheck found_;
};

}  // namespace

HandoutCheck check_handouts(const Workers& workers, LedgerScope extent, const std::string& label) {
  HandoutCheck found = Checker(workers, extent, label).check();
  const auto only_plans = [](const SessionRecord* record) {
    return record->reports.empty() && !record->subsets.empty() &&
           std::ranges::all_of(record->subsets, &Subset::is_for_other_workers);
  };
  if (std::ranges::all_of(workers.sessions(), only_plans))
    found.problems.push_back({.kind = Problem::Kind::absence, .text = "no results were recorded for " + label});
  return found;
}

bool leaves_tests_out(const Workers& workers) {
  std::set<const Plan*> plans;
  for (const SessionRecord* record : workers.sessions()) {
    for (const auto& subset : record->subsets) {
      if (!subset.handed.empty() && subset.handed.size() < subset.plan->tests.size()) plans.insert(subset.plan.get());
    }
  }
  if (plans.empty()) return false;
  auto seen = handed_in(workers.sessions());
  return std::ranges::any_of(plans, [&](const Plan* plan) {
    Paths others;
    for (const auto& test : plan->tests) {
      if (test.priority != Priority::no_tests && test.priority != Priority::excluded && seen.add(test.path))
        others.push_back(&test.path);
    }
    // Some runners report what a filter left out as skipped.
    return !others.empty() &&
           !absent_among(
                others, all_reports(workers.sessions()), [&] { return listed_by_all(workers.sessions()); }, false)
                .empty();
  });
}

}  // namespace smart_tests
