// Plays random queues through the real store and judge, beside a plain model that knows what really ran.

#include <map>

#include "base/sorted.h"
#include "base/text.h"
#include "memory_store.h"
#include "service/ledgers.h"
#include "service/queueing.h"
#include "service/subsetting.h"
#include "support.h"

namespace smart_tests {
namespace {

constexpr int k_cases_of_a_file = 4;

enum class Mishap : std::uint8_t { none, dies_before_reporting, dies_after_reporting, upload_lost, outage, count };

struct Job {
  int leg = 0;
  int number = 0;
  bool is_green = false;
  // These are about its current attempt.
  CiJob identity;
  SessionName session;
  std::optional<QueueTicket> ticket;
  QueueRequest request;
  std::int64_t batches = 0;
  bool has_failed = false;
};

struct Case {
  int failures_left = 0;
  int runs = 0;
  // The latest attempt in which a failure was recorded, and that in which a pass was.
  std::int64_t failed_in = 0;
  std::int64_t passed_in = 0;
};

class QueuedPipeline {
 public:
  explicit QueuedPipeline(Dice& dice) : dice_(dice) {
    for (int file = 0; file < files_; ++file) candidates_.push_back(file_number(file));
    Report earlier{.runner = "jest"};
    for (int test = 0; test < files_ * k_cases_of_a_file; ++test) {
      // The last case of the slow file is new.
      if (test != k_cases_of_a_file - 1) earlier.cases.push_back(result_of(test, true));
      for (int leg = 0; leg < legs_; ++leg)
        cases_[{leg, test}].failures_left = dice.one_in(30) ? dice.between(1, 2) : 0;
    }
    memory_.upload(memory_.start({.session = {.suite = "unit", .started_at = 1, .build = {.name = "old"}}}), earlier);
    add_build(store(), {.name = "b"});
    for (int leg = 0; leg < legs_; ++leg) {
      for (int number = dice.between(1, 4); number > 0; --number) jobs_.push_back({.leg = leg, .number = number});
    }
  }

  void play() {
    for (int attempt = 1, attempts = dice_.between(1, 4); attempt <= attempts; ++attempt) {
      std::vector<Job*> running;
      for (Job& job : jobs_) {
        if (job.is_green) continue;
        const std::string name = names_jobs_ ? fmt::format("test {} {}", job.leg, job.number) : "test";
        job = {.leg = job.leg,
               .number = job.number,
               .identity = {.name = name, .attempt = attempt, .worker = std::to_string(++clock_)}};
        running.push_back(&job);
      }
      while (!running.empty()) {
        dice_.shuffle(running);
        if (!step(*running.back(), running)) running.pop_back();
      }
    }
  }

  [[nodiscard]] Verdict verdict() const { return gate_verdict(store(), {.build = "b"}); }

  [[nodiscard]] bool is_good() const {
    return std::ranges::all_of(cases_,
                               [](const auto& entry) { return entry.second.passed_in > entry.second.failed_in; });
  }
  [[nodiscard]] bool is_green_in_ci() const {
    return std::ranges::all_of(jobs_, &Job::is_green) && !has_lost_an_upload_;
  }
  [[nodiscard]] bool has_wasted_a_run() const {
    return !had_trouble_ && std::ranges::any_of(cases_, [](const auto& entry) { return entry.second.runs != 1; });
  }
  [[nodiscard]] bool has_cut_a_file() const { return has_cut_a_file_; }
  [[nodiscard]] std::string story() const { return story_ + join(verdict().reasons(), "\n"); }

 private:
  [[nodiscard]] Store store() const { return memory_.store(); }

  static CaseResult result_of(int test, bool passes) {
    return {.path = file_number(test / k_cases_of_a_file).add("testcase", fmt::format("t{}", test)),
            .status = passes ? Status::passed : Status::failed,
            .duration = (test < k_cases_of_a_file ? 30 : 2) * k_second};
  }

  void join_the_queue(Job& job) {
    job.session = add_session(store(), {.session = {.suite = "unit", .job = job.identity, .build = {.name = "b"}}});
    job.ticket = answer_request(store(), {.session = job.session,
                                          .job = job.identity,
                                          .policy = {.goal = Goal::everything()},
                                          .split = Split{.bin = {1, 1},
                                                         .whole_files = Names(),
                                                         .queue = std::to_string(job.leg),
                                                         .lease = 3600 * k_second,
                                                         .machine = job.identity.worker},
                                          .candidates = candidates_,
                                          .listed_by_runner = true})
                     .ticket;
  }

  // The time of a lease passes, in which only the running workers are heard.
  void outwait_a_lease(const QueueTicket& ticket, const std::vector<Job*>& running) {
    StoredQueue queue = find_queue(store(), ticket.queue).value_or(StoredQueue());
    queue.state.clock += 2 * queue.state.lease;
    for (const Job* job : running) {
      if (job->ticket && job->ticket->queue == ticket.queue)
        queue.state.workers[job->ticket->worker].heard_at = queue.state.clock;
    }
    save_queue_state(store(), queue);
  }

  // Runs the tests at these places, and gives those that failed.
  Places run(Job& job, const QueueTicket& ticket, const Places& places, bool is_recorded) {
    std::vector<Place> failed;
    Report report{.runner = "jest", .origin = {.job = job.identity, .upload = ++clock_, .batch = ++job.batches}};
    std::vector<std::uint32_t> numbers;
    for (const Place place : list_of(places)) {
      const auto part = std::ranges::find(ticket.parts, place, &PlacedPart::place);
      if (part != ticket.parts.end()) numbers.push_back(part->number);
      const int first = static_cast<int>(ticket.tests[place] - 1) * k_cases_of_a_file;
      for (int test = first; test < first + k_cases_of_a_file; ++test) {
        Case& known = cases_[{job.leg, test}];
        const CaseResult result = result_of(test, known.failures_left == 0);
        if (part != ticket.parts.end() && !ticket.cuts[0].part({part->number}).takes(result.path)) continue;
        ++known.runs;
        report.cases.push_back(result);
        if (is_recorded) (known.failures_left == 0 ? known.passed_in : known.failed_in) = job.identity.attempt;
        if (known.failures_left > 0) failed.push_back(place);
        known.failures_left = std::max(0, known.failures_left - 1);
        story_ += fmt::format(" t{}{}", test, result.status == Status::failed ? "F" : "");
      }
    }
    if (!numbers.empty()) report.origin.parts = {ticket.cuts[0].part(numbers)};
    has_cut_a_file_ |= !numbers.empty();
    report.origin.ending = {.exit_code = failed.empty() ? 0 : 1};
    job.has_failed |= !failed.empty();
    had_trouble_ |= !failed.empty();
    if (is_recorded) memory_.upload(job.session, report);
    return ranges_of(failed);
  }

  // Returns false once the job has ended.
  bool step(Job& job, const std::vector<Job*>& running) {
    if (!job.ticket) join_the_queue(job);
    const QueueTicket ticket = job.ticket.value_or(QueueTicket());
    job.request.queue = ticket.queue;
    job.request.worker = ticket.worker;
    const QueueAnswer answer = take_from_queue(store(), std::exchange(job.request, {}));
    if (answer.pause > 0) outwait_a_lease(ticket, running);
    if (answer.places.empty()) {
      job.is_green = job.batches > 0 ? !job.has_failed && !answer.is_stopped : answer.has_passed;
      return answer.pause > 0;
    }
    const auto mishap =
        static_cast<Mishap>(dice_.one_in(10) ? dice_.between(1, static_cast<int>(Mishap::count) - 1) : 0);
    story_ += fmt::format("\nattempt {} of job {} in leg {}, mishap {}:", job.identity.attempt, job.number, job.leg,
                          static_cast<int>(mishap));
    had_trouble_ |= mishap != Mishap::none;
    has_lost_an_upload_ |= mishap == Mishap::upload_lost;
    job.request.ended = answer.batch;
    job.request.failed =
        run(job, ticket, answer.places, mishap != Mishap::dies_before_reporting && mishap != Mishap::upload_lost);
    job.request.stops_all = fails_fast_ && !job.request.failed.empty();
    if (mishap == Mishap::outage) {
      auto rest = list_of({{.end = static_cast<Place>(ticket.tests.size())}});
      std::erase_if(rest, [&](Place place) { return contains(list_of(answer.done), place); });
      job.batches = k_batch_without_a_queue - 1;
      run(job, ticket, ranges_of(rest), true);
      job.is_green = !job.has_failed;
    }
    return mishap == Mishap::none || mishap == Mishap::upload_lost;
  }

  Dice& dice_;
  MemoryStore memory_;
  int files_ = dice_.between(2, 7);
  int legs_ = dice_.between(1, 2);
  bool names_jobs_ = dice_.one_in(2);  // As in GitLab, but not in GitHub.
  bool fails_fast_ = dice_.one_in(3);
  std::vector<TestPath> candidates_;
  std::vector<Job> jobs_;
  std::map<std::pair<int, int>, Case> cases_;  // By leg and test.
  bool had_trouble_ = false;
  bool has_lost_an_upload_ = false;
  bool has_cut_a_file_ = false;
  int clock_ = 0;
  std::string story_;
};

#ifdef __SANITIZE_ADDRESS__
constexpr int k_pipelines = 60;
#else
constexpr int k_pipelines = 600;
#endif

TEST(RandomQueues, PassOnlyIfGoodAndAlwaysIfCiIsGreen) {
  int bad = 0;
  int green = 0;
  int cut = 0;
  for_seeds(k_pipelines, [&](Dice& dice) {
    QueuedPipeline pipeline(dice);
    pipeline.play();
    const bool passed = pipeline.verdict().passed();
    EXPECT_FALSE(passed && !pipeline.is_good()) << "a failure is hidden: " << pipeline.story();
    EXPECT_FALSE(!passed && pipeline.is_green_in_ci()) << "a good build is held up: " << pipeline.story();
    EXPECT_FALSE(pipeline.has_wasted_a_run()) << "a case did not run exactly once: " << pipeline.story();
    bad += pipeline.is_good() ? 0 : 1;
    green += pipeline.is_green_in_ci() ? 1 : 0;
    cut += pipeline.has_cut_a_file() ? 1 : 0;
  });
  EXPECT_GT(bad, k_pipelines / 10);
  EXPECT_GT(green, k_pipelines / 3);
  EXPECT_GT(cut, k_pipelines / 2);
}

}  // namespace
}  // namespace smart_tests
