#include "execute/queue_worker.h"

#include <algorithm>
#include <map>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/granularity.h"
#include "domain/path_index.h"
#include "execute/attempts.h"
#include "execute/queue_line.h"
#include "execute/tracing.h"
#include "system/attached_process.h"
#include "system/console.h"

namespace smart_tests {
namespace {

// What a batch costs a runner that stays: the upload, and the call for the next.
constexpr Micros k_time_between_batches = 50'000;

std::vector<TestPath> sorted_paths(const Plan& plan, const Ranks& ranks) {
  auto paths = plan.paths(ranks);
  sort_unique(paths);
  return paths;
}

bool is_serious(const Problem& problem) {
  return problem.kind != Problem::Kind::absence;
}

bool is_bad(const Verdict& verdict) {
  return verdict.actionable() > 0 || std::ranges::any_of(verdict.problems, is_serious);
}

// The queue's tests as this worker has them. Its plan has its own tests first, then the queue's, and then the rest.
class QueuedTests {
 public:
  QueuedTests(const QueueTicket& ticket, TestRun& run, Subset& subset) : ticket_(ticket) {
    auto plan = std::make_shared<Plan>(*subset.plan);
    std::vector<RankedTest> tests;
    PathIndex ranks;
    const auto rank_of = [&](const RankedTest& test) {
      if (ranks.add(test.path, static_cast<Rank>(tests.size()))) tests.push_back(test);
      return ranks.find(test.path).value_or(0);
    };
    for (Rank& rank : subset.handed) rank = rank_of(plan->tests[rank]);
    for (const std::uint32_t position : ticket.tests) {
      ranks_.push_back(position == 0
                           ? std::nullopt
                           : std::optional(rank_of({.path = run.candidates.at(position - 1), .has_results = true})));
    }
    for (const Place place : list_of(ticket.may_lack_results)) {
      if (const auto rank = ranks_.at(place)) tests[*rank].has_results = false;
    }
    for (const auto& test : tests) run.job.queued.push_back(test.path);
    sort_unique(run.job.queued);
    for (const auto& candidate : run.candidates) rank_of({.path = candidate});
    plan->tests = std::move(tests);
    run.job.names.plan = subset.plan = plan_ = std::move(plan);
  }

  [[nodiscard]] Ranks ranks_at(const Places& places) const {
    Ranks ranks;
    for (const Place place : list_of(places)) {
      if (const auto rank = ranks_.at(place)) ranks.push_back(*rank);
    }
    sort_unique(ranks);
    return ranks;
  }

  [[nodiscard]] std::vector<FilePart> parts_at(const Places& places) const {
    const auto list = list_of(places);
    std::map<std::uint32_t, std::vector<std::uint32_t>> numbers;
    for (const auto& part : ticket_.parts) {
      if (sorted_contains(list, part.place) && ranks_.at(part.place)) numbers[part.cut].push_back(part.number);
    }
    std::vector<FilePart> parts;
    parts.reserve(numbers.size());
    for (auto& [cut, own] : numbers) parts.push_back(ticket_.cuts.at(cut).part(std::move(own)));
    return parts;
  }

  // The places to repeat for this verdict on a batch. Only a retry of all of them clears trouble outside a test.
  [[nodiscard]] Places failed_at(const Places& places, const Verdict& verdict) const {
    const auto is_outside = [](const JudgedCase& each) { return !each.quarantined && !each.path.is_single_case(); };
    if (std::ranges::any_of(verdict.failures, is_outside) || std::ranges::any_of(verdict.problems, is_serious))
      return places;
    auto bad = verdict.missing;
    for (const auto& failure : verdict.failures) {
      if (!failure.quarantined) bad.push_back(failure.path);
    }
    std::vector<Place> failed;
    PathIndex holders;
    const auto tests = sorted_paths(*plan_, ranks_at(places));
    for (const auto& path : bad) {
      const TestPath* test = candidate_of(tests, path);
      if (test == nullptr) return places;
      holders.add(*test);
    }
    std::ranges::copy_if(list_of(places), std::back_inserter(failed), [&](Place place) {
      return ranks_[place] && holders.contains(plan_->tests[ranks_[place].value_or(0)].path);
    });
    return ranges_of(std::move(failed));
  }

  [[nodiscard]] Places all_but(const Places& done) const {
    const auto left_out = list_of(done);
    auto places = list_of({{.end = static_cast<Place>(ranks_.size())}});
    std::erase_if(places, [&](Place place) { return sorted_contains(left_out, place); });
    return ranges_of(std::move(places));
  }

 private:
  const QueueTicket& ticket_;
  std::shared_ptr<const Plan> plan_;
  std::vector<std::optional<Rank>> ranks_;  // By place.
};

bool has_crashed(const Report& report) {
  return report.origin.ending.value_or(RunnerExit()).exit_code > k_first_shell_code + 1 ||
         std::ranges::any_of(report.cases,
                             [](const CaseResult& result) { return result.errors.starts_with(k_was_running); });
}

// One worker's time at the queue.
class QueueShift {
 public:
  QueueShift(Context& context, TestRun& run, Subset& subset, const QueueTicket& ticket)
      : context_(context),
        run_(run),
        subset_(subset),
        tests_(ticket, run, subset),
        attempts_(context, run),
        line_(context, ticket, run.job.fails_fast) {}

  int serve() {
    QueueRequest request;
    if (!subset_.handed.empty()) request.stops_all = must_stop_all(run_batch(subset_.handed, {}));
    while (!is_interrupted() && take_and_run(request)) {
    }
    request.is_interrupted = is_interrupted() && !line_.is_stopped();
    if (is_interrupted()) line_.leave(request);
    if (run_.job.waiting && run_.job.waiting->has_had_a_task()) {
      begin_batch({}, {});
      attempts_.make({});
      attempts_.record(false);
      if (!is_interrupted() && is_bad(attempts_.verdict())) line_.leave({.has_failed_whole = true});
    }
    run_.job.waiting.reset();
    return conclude();
  }

 private:
  static bool is_interrupted() { return Supervisor::signal_received() != 0; }

  [[nodiscard]] bool must_stop_all(const Verdict& verdict) const {
    return run_.job.fails_fast && verdict.state() == VerdictState::failed;
  }

  // Returns false at the end. `request` is what the next call has to tell.
  bool take_and_run(QueueRequest& request) {
    const auto answer = line_.take(request);
    if (!answer) {
      if (!is_interrupted() && !request.stops_all) run_the_rest();
      line_.leave(request);
      return false;
    }
    last_ = *answer;
    request = {.start = request.start};
    if (last_.places.empty() || is_interrupted()) return false;
    const Verdict verdict = run_batch(tests_.ranks_at(last_.places), tests_.parts_at(last_.places), last_.is_fatal);
    request.stops_all = must_stop_all(verdict);
    if (is_interrupted()) return false;
    if (cannot_run_tests(verdict)) {
      warn("the runner cannot run tests here, so this worker leaves the rest to the others");
      line_.leave({.has_failed_whole = true, .stops_all = request.stops_all});
      return false;
    }
    request.ended = last_.batch;
    request.failed = tests_.failed_at(last_.places, verdict);
    request.has_failed_whole = stray_failures(verdict) > 0;
    request.start = cost_of_a_start(request.start);
    append(own_, last_.places);
    return true;
  }

  // How many of the failures belong to none of the batch's tests.
  [[nodiscard]] std::size_t stray_failures(const Verdict& verdict) const {
    const auto tests = sorted_paths(*subset_.plan, subset_.handed);
    return std::ranges::count_if(verdict.failures,
                                 [&](const JudgedCase& each) { return candidate_of(tests, each.path) == nullptr; });
  }

  // Such a worker would empty the queue in no time, and leave nothing to those that can run tests.
  [[nodiscard]] bool cannot_run_tests(const Verdict& verdict) const {
    return is_bad(verdict) && stray_failures(verdict) == verdict.failures.size() &&
           verdict.counts.cases == verdict.failures.size();
  }

  void run_the_rest() {
    append(own_, last_.done);
    const Ranks rest = tests_.ranks_at(tests_.all_but(ranges_of(list_of(own_))));
    warn(fmt::format("the queue is out of reach, so this worker runs the {} that it does not know to be done",
                     counted(rest.size(), "test")));
    last_ = {};
    run_.batch = k_batch_without_a_queue - 1;
    run_batch(rest, {});
  }

  [[nodiscard]] Micros cost_of_a_start(Micros so_far) const {
    if (run_.job.waiting) return k_time_between_batches;
    for (const auto& report : attempts_.latest_reports()) {
      const Origin& origin = report.origin;
      if (origin.busy > 0 && origin.ending)
        return k_time_between_batches + std::max<Micros>(0, origin.ending->elapsed - origin.busy);
    }
    return so_far;
  }

  void begin_batch(Ranks ranks, std::vector<FilePart> parts) {
    subset_.handed = std::move(ranks);
    run_.job.parts = std::move(parts);
    run_.job.must_execute = false;
    ++run_.batch;
    attempts_.begin_batch();
  }

  Verdict run_batch(Ranks ranks, std::vector<FilePart> parts, bool is_fatal = false) {
    auto tests = sorted_paths(*subset_.plan, ranks);
    if (tests.empty()) return {};
    begin_batch(std::move(ranks), std::move(parts));
    std::string line = fmt::format("Batch {}: {}", ++batches_, counted(tests.size(), "test"));
    for (const auto& part : run_.job.parts)
      line += fmt::format(", with {} of the {} parts of {}", part.numbers.size(), part.count, part.file);
    say(line);
    if (is_fatal) {
      attempts_.fail(tests, "Two workers have died while they ran this, so it is not given to a third");
      attempts_.record(false);
      return attempts_.verdict();
    }
    attempts_.make_with_retries(tests);
    Verdict verdict = attempts_.verdict();
    // A test that ends the runner has failed, and must not take the rest of its batch with it.
    for (std::size_t before = tests.size();
         !run_.job.fails_fast && !is_interrupted() && std::ranges::any_of(attempts_.latest_reports(), has_crashed);
         before = tests.size()) {
      std::erase_if(tests, [&](const TestPath& test) { return !sorted_contains(verdict.missing, test); });
      if (tests.empty() || tests.size() == before) break;
      say(fmt::format("Going on with {} that the runner did not reach", counted(tests.size(), "test")));
      attempts_.make_with_retries(tests);
      verdict = attempts_.verdict();
    }
    return verdict;
  }

  int conclude() {
    const SessionRecord& record = attempts_.end();
    record_traces_of(context_, run_, record.reports);
    Verdict verdict = record.reports.empty() ? Verdict() : judge({.sessions = {&record, 1}});
    const bool is_stopped = (last_.is_stopped || line_.is_stopped()) && verdict.state() != VerdictState::failed;
    const auto lacks = [&](const char* why) {
      verdict.problems.push_back({.kind = Problem::Kind::absence, .text = why});
    };
    if (is_stopped) {
      verdict.missing.clear();
      lacks("another worker has failed, and --fail-fast stops them all");
    } else if (is_interrupted()) {
      lacks("this worker was told to stop, and has given its batch back");
    } else if (record.reports.empty() && !last_.has_passed) {
      lacks(
          "this worker has run no test, and the others have not passed them all; run a job that failed again before "
          "this one");
    } else if (record.reports.empty()) {
      say("Other workers have run all tests of this build's queue, and they have passed");
    }
    if (!last_.advice.empty()) verdict.notes.push_back(last_.advice);
    const int exit_code = conclude_run(run_, attempts_, verdict);
    return is_stopped ? 1 : exit_code;
  }

  Context& context_;
  TestRun& run_;
  Subset& subset_;
  QueuedTests tests_;
  Attempts attempts_;
  QueueLine line_;
  QueueAnswer last_;
  int batches_ = 0;
  Places own_;  // What this worker has run, in any order.
};

}  // namespace

int serve_queue(Context& context, TestRun& run, const QueueTicket& ticket) {
  const Supervisor supervisor(run.driver.stop_signal);
  if (!run.subset) throw Error("a queue needs a subset");
  return QueueShift(context, run, *run.subset, ticket).serve();
}

}  // namespace smart_tests
