// Plays random pipelines through the real store, bins and judge, beside a plain model that knows what really ran.

#include <map>
#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "memory_store.h"
#include "service/ledgers.h"
#include "service/marking.h"
#include "service/subsetting.h"
#include "store/builds.h"
#include "support.h"

namespace smart_tests {
namespace {

// What can happen to one attempt of one job.
enum class Mishap : std::uint8_t {
  none,
  never_starts,
  dies_before_asking,
  dies_before_reporting,
  crashes,  // Part of the way through, or after its last test.
  upload_lost,
  report_broken,
  error_outside_tests,
  misses_threshold,  // The runner exits with 1 for something that its report does not show.
  // The remaining mishaps do no harm to the results.
  upload_late,
  upload_repeated,
  gets_no_answer,
  count
};

enum class Nature : std::uint8_t { sound, flaky, broken, broken_fixture };

// One leg of the matrix and one bin of it, through all its attempts.
struct Job {
  int leg = 0;
  int bin = 0;
  bool failed_in_ci = false;
  bool ended_well = true;  // Its last attempt that started, if any, finished with nothing wrong outside tests.
  bool delivered = true;   // All the results of that attempt arrive.
};

class Pipeline {
 public:
  explicit Pipeline(Dice& dice) : dice_(dice) {
    for (int leg = 0; leg < legs_; ++leg) {
      for (int bin = 0; bin < bins_; ++bin) jobs_.push_back({.leg = leg, .bin = bin});
      for (int test = 0; test < tests_; ++test)
        natures_[{leg, test}] = dice.one_in(3 * tests_) ? static_cast<Nature>(dice.between(1, 3)) : Nature::sound;
    }
    for (int test = 0; test < tests_; ++test) {
      if (natures_[{0, test}] == Nature::sound || !dice.one_in(2) || test == unstable_) continue;
      quarantined_.insert(test);
      const Mark mark{.tag = k_quarantine_tag, .test = path_of(test, 0).text()};
      add_marks(memory_.store(), {&mark, 1});
    }
  }

  void play() {
    const bool reruns_all = dice_.one_in(4);
    for (int attempt = 1, attempts = dice_.between(1, 3); attempt <= attempts; ++attempt) {
      dice_.shuffle(jobs_);
      // A leg of which no bin starts leaves no trace, so at most one job fails to start, and only in a split run. If
      // only a job that had passed comes back in a later attempt, the store needs its name or its bin to recognise it.
      const bool is_told_apart = names_legs_ || (legs_ == 1 && uses_run_);
      bool may_stay_away = attempt == 1 ? bins_ > 1 && selects_ : is_told_apart || !reruns_all;
      for (Job& job : jobs_) {
        if (attempt > 1 && !job.failed_in_ci && !reruns_all) continue;
        play_attempt(job, attempt, draw_mishap(may_stay_away));
      }
    }
    dice_.shuffle(late_uploads_);
    for (const auto& upload : late_uploads_) add_upload(store(), upload);
  }

  [[nodiscard]] bool passes_the_gate() const {
    return build_with_identity(store(), Build{.name = "b"}.identity()) &&
           gate_verdict(store(), {.build = "b"}).passed();
  }

  // Whether every test has run in every leg, and its last run there passed or is excused.
  [[nodiscard]] bool is_good() const {
    const auto is_fine = [&](const auto& entry) {
      const auto [leg, test] = entry.first;
      const auto last = last_results_.find(entry.first);
      if (last == last_results_.end()) return false;
      return last->second || (quarantined_.contains(test) && entry.second != Nature::broken_fixture);
    };
    return std::ranges::all_of(natures_, is_fine) && std::ranges::all_of(jobs_, &Job::ended_well);
  }

  [[nodiscard]] std::string story() const {
    return fmt::format(
        "{} tests, run {}, selects {}, named legs {}, fails fast {}, retries {}, unstable {}, by name {}\n{}{}", tests_,
        uses_run_, selects_, names_legs_, fails_fast_, retries_, unstable_, division_ == Division::by_name, story_,
        join(gate_verdict(store(), {.build = "b"}).reasons(), "\n"));
  }

  [[nodiscard]] bool is_delivered() const { return std::ranges::all_of(jobs_, &Job::delivered); }

  // Whether the pipeline is good, and nothing keeps the store from knowing so.
  [[nodiscard]] bool went_well() const { return is_good() && is_delivered() && !in_doubt_; }

 private:
  [[nodiscard]] Store store() const { return {.database = memory_.store().database, .has_learner = true}; }

  Mishap draw_mishap(bool& may_stay_away) {
    const auto mishap =
        dice_.one_in(4) ? static_cast<Mishap>(dice_.between(1, static_cast<int>(Mishap::count) - 1)) : Mishap::none;
    if (mishap == Mishap::never_starts && !std::exchange(may_stay_away, false)) return Mishap::none;
    // Without `run` nobody sees the exit code, and without a list nobody knows what a crash has left out.
    if (!uses_run_ && mishap == Mishap::misses_threshold) return Mishap::none;
    return !selects_ && mishap == Mishap::crashes ? Mishap::none : mishap;
  }

  // One test has a parameter that is drawn anew in each process.
  [[nodiscard]] TestPath path_of(int test, int process) const {
    return file_number(test / 2).add(
        "testcase", test == unstable_ ? fmt::format("t{}[{}]", test, process) : fmt::format("t{}", test));
  }

  [[nodiscard]] CiJob identity_of(const Job& job, int attempt) const {
    return {.pipeline = "1",
            .name = names_legs_ ? fmt::format("test {} {}", job.leg, job.bin) : "test",
            .attempt = attempt,
            .worker = std::to_string(clock_)};
  }

  // Returns how many tests a job lists. One machine may have a test that the others lack, which must have a result once
  // that machine has listed it.
  int tests_listed_by(const Job& job) {
    if (!has_extra_test_ || job.leg != 0 || job.bin != 0) return tests_;
    natures_.try_emplace({0, tests_}, Nature::sound);
    return tests_ + 1;
  }

  std::vector<int> ask(const SessionName& session, const Job& job) {
    SubsetRequest request{.session = session,
                          .policy = {.goal = Goal::everything()},
                          .split = Split{.bin = bin_of(job), .division = division_},
                          .listed_by_runner = true};
    ++clock_;
    // A different request gets a different plan, which imitates a worker that has a store of its own.
    if (has_own_plans_) request.since = std::to_string(clock_);
    for (int test = 0; test < tests_listed_by(job); ++test) request.candidates.push_back(path_of(test, clock_));
    const Subset subset = answer_request(store(), request).subset;
    const auto handed = subset.plan->paths(subset.handed);
    std::vector<int> tests;
    for (int test = 0; test < tests_listed_by(job); ++test) {
      if (contains(handed, path_of(test, clock_))) tests.push_back(test);
    }
    return tests;
  }

  [[nodiscard]] Bin bin_of(const Job& job) const {
    return {.number = static_cast<std::size_t>(job.bin) + 1, .count = static_cast<std::size_t>(bins_)};
  }

  std::vector<int> tests_for(const SessionName& session, const Job& job, Mishap mishap) {
    if (selects_ && mishap != Mishap::gets_no_answer) return ask(session, job);
    std::vector<int> tests;
    for (int test = 0; test < tests_listed_by(job); ++test) {
      if (selects_ || test % bins_ == job.bin) tests.push_back(test);
    }
    return tests;
  }

  // Runs `tests`, and leaves in that list the tests that failed or that the runner did not reach.
  Report call_runner(const Job& job, std::vector<int>& tests, std::size_t crash_after) {
    Report report{.name = "report.xml", .runner = "pytest", .time = ++clock_};
    std::vector<int> again;
    bool stopped = false;
    for (const int test : tests) {
      if (report.cases.size() == crash_after) break;
      CaseResult result{.path = path_of(test, clock_), .quarantined = uses_run_ && quarantined_.contains(test)};
      const Nature nature = natures_[{job.leg, test}];
      if (stopped) {
        result.status = Status::skipped;
        result.cause = Cause::stop;
      } else {
        const bool passed =
            nature == Nature::sound || (nature == Nature::flaky && last_results_.contains({job.leg, test}));
        last_results_[{job.leg, test}] = passed;
        result.status = passed ? Status::passed : Status::failed;
        result.cause = nature == Nature::broken_fixture ? Cause::setup : Cause::test;
        stopped = !passed && fails_fast_;
      }
      if (result.status != Status::passed) again.push_back(test);
      if (result.status != Status::skipped || lists_unreached_) report.cases.push_back(result);
      // A report that leaves out the unreached tests has to say that the runner stopped early.
      if (result.status == Status::skipped && !lists_unreached_) report.origin.stopped_early = "it failed fast";
    }
    tests = again;
    return report;
  }

  void play_attempt(Job& job, int attempt, Mishap mishap) {
    story_ += fmt::format("attempt {} of leg {}, bin {}/{}: mishap {}\n", attempt, job.leg, job.bin + 1, bins_,
                          static_cast<int>(mishap));
    if (mishap == Mishap::never_starts) {
      // If all legs of a matrix have the same name, the store cannot tell which job a later one replaces, or which is
      // missing.
      in_doubt_ |= !names_legs_;
      job.failed_in_ci |= attempt == 1;
      return;
    }
    ++clock_;
    const CiJob identity = identity_of(job, attempt);
    add_build(store(), {.name = "b"});
    Session session{.suite = "unit", .job = identity, .build = {.name = "b"}};
    if (uses_run_ && selects_) session.bin = bin_of(job);
    const SessionName name = add_session(store(), {.session = session});
    job.failed_in_ci = true;
    job.ended_well = job.delivered = false;
    if (mishap == Mishap::dies_before_asking) {
      in_doubt_ |= !names_legs_ && !session.bin;
      return;
    }
    std::vector<int> tests = tests_for(name, job, mishap);
    // A worker without an answer also runs the tests of other bins, so a flaky one may fail in a job that does not own
    // it.
    in_doubt_ |= mishap == Mishap::gets_no_answer && selects_ && (attempt > 1 || has_unsound_tests() || !uses_run_);
    if (!tests.empty() && mishap == Mishap::dies_before_reporting) return;
    job.ended_well = job.delivered = true;
    job.failed_in_ci = false;
    for (int tries = 0; tries <= retries_ && !tests.empty(); ++tries) {
      if (!run_once(job, name, identity, tests, tries == 0 ? mishap : Mishap::none)) return;
    }
  }

  // Calls the runner and uploads its report. Returns whether a retry may follow.
  bool run_once(Job& job, const SessionName& session, const CiJob& identity, std::vector<int>& tests, Mishap mishap) {
    const int count = static_cast<int>(tests.size());
    const int crash_after = mishap == Mishap::crashes ? dice_.between(0, uses_run_ ? count : count - 1) : count;
    Report report = call_runner(job, tests, crash_after);
    if (mishap == Mishap::error_outside_tests)
      report.cases.push_back(
          {.path = TestPath().add("testsuite", "errors"), .status = Status::failed, .cause = Cause::no_test});
    if (has_threshold_ && mishap == Mishap::none && job.leg == 0) mishap = Mishap::misses_threshold;
    const bool is_bad =
        mishap == Mishap::crashes || mishap == Mishap::error_outside_tests || mishap == Mishap::misses_threshold;
    const bool has_failure = std::ranges::count(report.cases, Status::failed, &CaseResult::status) > 0;
    const auto is_excused = [&](int test) {
      const auto last = last_results_.find({job.leg, test});
      return quarantined_.contains(test) && natures_[{job.leg, test}] != Nature::broken_fixture &&
             last != last_results_.end();
    };
    const bool was_stopped = !report.origin.stopped_early.empty() ||
                             std::ranges::count(report.cases, Status::skipped, &CaseResult::status) > 0;
    job.ended_well &= !is_bad;
    job.failed_in_ci = is_bad || was_stopped || !std::ranges::all_of(tests, is_excused);
    in_doubt_ |= was_stopped && std::ranges::any_of(tests, is_excused);
    // A case whose id changes may run in several bins, and a retry in the same job cannot ask for it.
    in_doubt_ |= (retries_ > 0 || (selects_ && bins_ > 1)) && contains(tests, unstable_);
    // Without `run`, only running all the report's tests again makes up for an early stop.
    in_doubt_ |= !uses_run_ && !selects_ && !report.origin.stopped_early.empty();

    report.origin.job = identity;
    report.origin.written_at = clock_;
    report.origin.upload = ++clock_;
    if (uses_run_) {
      report.origin.ending = {.exit_code = mishap == Mishap::crashes ? 139 : static_cast<int>(is_bad || has_failure),
                              .doubt = mishap == Mishap::misses_threshold && has_failure ? "it has a threshold" : ""};
    }
    job.failed_in_ci |= mishap == Mishap::report_broken;
    deliver(job, session, std::move(report), mishap);
    return !is_bad && mishap != Mishap::report_broken && mishap != Mishap::upload_lost && job.failed_in_ci;
  }

  // Moves the last case to a report of its own that cannot be read.
  static void cut_off_last_case(std::vector<Report>& reports) {
    reports.push_back({.name = "last.xml", .error = "it is cut off", .origin = reports[0].origin});
    reports[0].cases.pop_back();
  }

  void deliver(Job& job, const SessionName& session, Report report, Mishap mishap) {
    job.delivered &= mishap != Mishap::upload_lost && mishap != Mishap::report_broken;
    // CI sees no reason to run this job again, so the store cannot tell which of the jobs with this name was run again.
    in_doubt_ |= mishap == Mishap::upload_lost && !names_legs_;
    for (const auto& result : report.cases) {
      story_ += fmt::format("  {} {}{}", result.path.name_of("testcase"), "PFSR"[static_cast<int>(result.status)],
                            result.quarantined ? "q" : "");
    }
    story_ += "\n";
    Upload upload{.session = session, .depth = 2, .reports = {std::move(report)}};
    if (mishap == Mishap::report_broken) cut_off_last_case(upload.reports);
    for (auto& each : upload.reports) each.digest = content_digest(each);
    if (mishap == Mishap::upload_late || mishap == Mishap::upload_repeated) late_uploads_.push_back(upload);
    if (mishap != Mishap::upload_late && mishap != Mishap::upload_lost) add_upload(store(), std::move(upload));
  }

  [[nodiscard]] bool has_unsound_tests() const {
    return std::ranges::any_of(natures_, [](const auto& entry) { return entry.second != Nature::sound; });
  }

  Dice& dice_;
  MemoryStore memory_;
  int tests_ = dice_.between(3, 9);
  int legs_ = dice_.between(1, 2);
  int bins_ = dice_.between(1, 3);
  int retries_ = dice_.between(0, 1);
  int unstable_ = dice_.one_in(3) ? dice_.between(0, tests_ - 1) : -1;
  bool uses_run_ = dice_.one_in(2);
  bool selects_ = uses_run_ || dice_.one_in(2);  // If false, the runner does its own sharding.
  bool names_legs_ = dice_.one_in(2);            // Each leg's job has its own name, as in GitLab but not in GitHub.
  bool has_threshold_ = uses_run_ && dice_.one_in(12);
  bool fails_fast_ = dice_.one_in(3);
  bool lists_unreached_ = dice_.one_in(2);
  Division division_ = dice_.one_in(2) ? Division::by_name : Division::by_time;
  bool has_own_plans_ = division_ == Division::by_name && dice_.one_in(2);
  bool has_extra_test_ = selects_ && dice_.one_in(5);

  std::vector<Job> jobs_;
  std::map<std::pair<int, int>, Nature> natures_;     // Keyed by leg and test.
  std::map<std::pair<int, int>, bool> last_results_;  // Whether the last run passed, by leg and test.
  std::set<int> quarantined_;
  std::vector<Upload> late_uploads_;
  bool in_doubt_ = false;  // The ledger cannot prove the pipeline good, even if it is.
  int clock_ = 0;
  std::string story_;
};

// The sanitizers make each pipeline ten times as slow, and need only see every path once.
#ifdef __SANITIZE_ADDRESS__
constexpr int k_pipelines = 150;
#else
constexpr int k_pipelines = 1200;
#endif

TEST(RandomPipelines, PassOnlyIfGoodAndAlwaysIfNothingWentWrong) {
  int bad = 0;
  int went_well = 0;
  for_seeds(k_pipelines, [&](Dice& dice) {
    Pipeline pipeline(dice);
    pipeline.play();
    const bool passed = pipeline.passes_the_gate();
    EXPECT_FALSE(passed && !pipeline.is_good()) << "a failure is hidden: " << pipeline.story();
    EXPECT_FALSE(passed && !pipeline.is_delivered()) << "it passes without proof: " << pipeline.story();
    EXPECT_FALSE(!passed && pipeline.went_well()) << "a good build is held up: " << pipeline.story();
    bad += pipeline.is_good() ? 0 : 1;
    went_well += pipeline.went_well() ? 1 : 0;
  });
  // Both kinds of pipeline must be common, or the checks above could pass for lack of examples.
  EXPECT_GT(bad, k_pipelines / 5);
  EXPECT_GT(went_well, k_pipelines / 3);
}

}  // namespace
}  // namespace smart_tests
