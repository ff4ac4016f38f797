#include "service/queueing.h"

#include <algorithm>

#include "base/digest.h"
#include "domain/path_index.h"
#include "select/queue.h"
#include "select/queue_layout.h"
#include "service/lookup.h"
#include "store/listings.h"
#include "store/reports.h"
#include "store/subsets.h"
#include "system/environment.h"
#include "verdict/attendance.h"

namespace smart_tests {
namespace {

// A suite's first queue is laid out for so many workers, and each later one for as many as the last had.
constexpr std::size_t k_usual_workers = 4;

StoredQueue require_queue(Store store, const std::string& uid) {
  auto queue = find_queue(store, uid);
  if (!queue) throw NotFound("there is no queue {:.40}", uid);
  return std::move(*queue);
}

QueueWorker worker_of(const SubsetRequest& request) {
  return {.job = request.job.name, .attempt = request.job.attempt, .machine = request.split.value_or(Split()).machine};
}

// That happens in an outage, and when the tests cannot be listed. The queue has not heard what failed then.
bool has_run_without_a_queue(Store store, const StoredSession& stored, const CiJob& job) {
  const auto is_without = [](const Report& report) {
    return report.origin.batch == 0 || report.origin.batch == k_batch_without_a_queue;
  };
  return job.attempt > 0 && std::ranges::any_of(sessions_of(store, stored.build), [&](const StoredSession& other) {
           const CiJob& earlier = other.session.job;
           return other.suite == stored.suite && other.session.flavors == stored.session.flavors &&
                  earlier.name == job.name && earlier.attempt < job.attempt &&
                  std::ranges::any_of(report_heads_of(store, other.id), is_without);
         });
}

}  // namespace

std::string queue_uid(Store store, const Session& session, const Plan& ranked, const SubsetRequest& request) {
  const Policy& policy = request.policy;
  Digest digest;
  digest.add(session.build.nameless() ? "" : session.build.name).add(session.suite).add(flavor_label(session.flavors));
  digest.add(ranked.uid).add(request.steering.digest()).add(request.split.value_or(Split()).queue);
  digest.add(policy.goal.describe()).add(policy.force_all ? 1 : 0).add(session.observation ? 1 : 0);
  for (;; digest.add("again")) {
    std::string uid = digest.hex().substr(0, 16);
    const auto queue = find_queue(store, uid);
    if (!queue || !has_been_served_by(queue->state, worker_of(request))) return uid;
  }
}

void open_queue(Store store, const StoredSession& stored, const Split& split, const Subset& subset) {
  if (find_queue(store, subset.queue)) return;
  const auto last = latest_queue(store, stored.suite);
  const std::size_t workers = last ? std::max<std::size_t>(2, workers_of_one_attempt(last->state)) : k_usual_workers;
  const Binner binner(*subset.plan, split);
  add_queue(store, stored.suite, stored.build,
            {.uid = subset.queue, .state = {.lease = std::clamp(split.lease, k_second, 3600 * k_second)}},
            lay_out_queue(*subset.plan, subset.handed, binner.leaders(), workers, binner.whole_files(subset.handed)));
}

QueueTicket join_queue(Store store, const StoredSession& stored, const SubsetRequest& request, Subset& subset) {
  const auto& candidates = request.candidates;
  StoredQueue queue = require_queue(store, subset.queue);
  const QueueLayout layout = layout_of(store, queue);
  const Plan& plan = *subset.plan;
  // A worker that has sent no list has that of the plan.
  auto planned = candidates.empty() ? plan.paths(plan.all()) : std::vector<TestPath>();
  sort_unique(planned);
  const PathIndex positions(candidates.empty() ? planned : candidates);
  QueueTicket ticket{.queue = queue.uid, .lease = queue.state.lease, .cuts = layout.cuts, .parts = layout.parts};
  QueueWorker worker = worker_of(request);
  worker.session = stored.session.id;
  worker.subset = subset.id;
  std::vector<bool> is_queued(plan.tests.size());
  std::vector<Place> may_lack_results;
  for (Place place = 0; place < layout.size(); ++place) {
    const Rank rank = layout.ranks[place];
    const auto position = positions.find(plan.tests.at(rank).path);
    is_queued[rank] = true;
    ticket.tests.push_back(position ? *position + 1 : 0);
    if (!position) worker.unlisted.push_back(place);
    if (!must_have_a_result(subset, rank)) may_lack_results.push_back(place);
  }
  ticket.may_lack_results = ranges_of(std::move(may_lack_results));
  subset.bin.reset();
  std::erase_if(subset.handed, [&](Rank rank) { return is_queued[rank]; });
  ticket.worker =
      Queue(layout, queue.state, now()).join(std::move(worker), has_run_without_a_queue(store, stored, request.job));
  save_queue_state(store, queue);
  return ticket;
}

QueueAnswer take_from_queue(Store store, const QueueRequest& request) {
  StoredQueue queue = require_queue(store, request.queue);
  const QueueLayout layout = layout_of(store, queue);
  QueueAnswer answer = Queue(layout, queue.state, now()).take(request);
  save_queue_state(store, queue);
  const QueueWorker& worker = queue.state.workers[request.worker];
  Ranks ranks;
  for (const Place place : list_of(answer.places)) ranks.push_back(layout.ranks[place]);
  if (ranks.empty()) return answer;
  add_handed(store, worker.subset, ranks);
  const StoredSession stored = require_session(store, {.id = worker.session});
  forget_verdicts(store, stored.id, stored.session.build.name);
  return answer;
}

bool renew_queue_lease(Store store, const std::string& queue, std::uint32_t worker) {
  StoredQueue stored = require_queue(store, queue);
  hear_from(stored.state, worker, now());
  save_queue_state(store, stored);
  return !stored.state.is_stopped;
}

std::optional<QueueReport> report_on_queue(Store store, const std::string& queue) {
  auto stored = find_queue(store, queue);
  if (!stored) return std::nullopt;
  std::string advice = layout_of(store, *stored).floor.why_not_more_than(workers_of_one_attempt(stored->state));
  return QueueReport{.state = std::move(stored->state), .advice = std::move(advice)};
}

}  // namespace smart_tests
