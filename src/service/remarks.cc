#include "service/remarks.h"

#include <algorithm>

#include "base/text.h"
#include "health/periods.h"
#include "store/queues.h"
#include "store/reports.h"
#include "store/triggers.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr std::string_view k_dead = "its worker died";

// A trigger's own build is named trigger-ID, and that of an agent trigger-ID-ATTEMPT.
std::vector<TriggerJob> jobs_of_trigger(Store store, std::string_view build) {
  if (!build.starts_with(k_trigger_build)) return {};
  const auto id = parse_integer(before_first(build.substr(k_trigger_build.size()), "-"));
  return find_trigger(store, id.value_or(0)).value_or(Trigger()).jobs;
}

std::string_view remark_on(const TriggerJob& job) {
  if (job.state == JobState::error) return "could not run";
  if (job.state == JobState::running) return job.leased_until < now() ? k_dead : k_running;
  return job.state == JobState::queued ? k_queued : "";
}

// The queue's own clock stands still once its last worker has died, so the real one must tell.
std::string_view remark_on(const QueueWorker& worker, const QueueState& queue) {
  if (worker.state == WorkerState::gone) return "";
  if (worker.state == WorkerState::interrupted) return "its worker was stopped";
  const Micros silence = (queue.clock - worker.heard_at) + ((now() - queue.called_at) * 1000);
  return worker.state == WorkerState::dead || silence > queue.lease ? k_dead : k_running;
}

}  // namespace

bool is_taken_over(Store store, const StoredSession& stored) {
  const auto jobs = jobs_of_trigger(store, stored.session.build.name);
  const auto job = std::ranges::find(jobs, stored.session.id, &TriggerJob::own_session);
  return job != jobs.end() && job->agent_session != 0 && !has_reports(store, stored.id);
}

Remarks::Remarks(Store store, RowId build, const std::string& build_name) {
  for (const auto& job : jobs_of_trigger(store, build_name)) {
    const auto row = session_with_id(store, job.session());
    const bool is_run_by_ci = job.agent_session == 0 && has_reports(store, row.value_or(0));
    if (row && !is_run_by_ci && load_session(store, *row).build == build)
      known_.emplace_back(job.session(), remark_on(job));
  }
  for (const auto& queue : queues_of(store, build)) {
    std::size_t number = 0;
    for (const auto& worker : queue.workers) {
      known_.emplace_back(worker.session, remark_on(worker, queue));
      worker_numbers_.emplace(worker.session, ++number);
    }
  }
}

std::string Remarks::on_session(PublicId session, Instant started_at, bool has_results) const {
  const auto known = std::ranges::find(known_, session, &decltype(known_)::value_type::first);
  if (known != known_.end()) return known->second;
  if (has_results || !is_dated(started_at)) return "";
  return "silent for " + format_duration(std::max<Instant>(0, now() - started_at) / 1000 * k_second);
}

std::optional<std::size_t> Remarks::worker_number(PublicId session) const {
  const auto found = worker_numbers_.find(session);
  return found != worker_numbers_.end() ? std::optional(found->second) : std::nullopt;
}

std::string Remarks::on_build() const {
  std::string remark;
  for (const auto& [session, own] : known_) {
    if (!own.empty() && !is_under_way(remark)) remark = own == k_dead ? "a worker died" : own;
  }
  return remark;
}

}  // namespace smart_tests
