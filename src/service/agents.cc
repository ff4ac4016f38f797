#include "service/agents.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "service/lookup.h"
#include "store/listings.h"
#include "store/reports.h"
#include "store/triggers.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr std::int64_t k_most_attempts = 3;

Instant note_presence(Store store, const AgentCall& call) {
  if (call.lease_seconds < 1 || call.lease_seconds > 3600) throw Error("a lease must be from 1 to 3600 seconds");
  const Instant until = now() + (1000 * call.lease_seconds);
  save_agent(store, call, until, now());
  return until;
}

// Returns the reason why no agent should take the job any more, or "".
std::string cause_to_give_up(Store store, const Trigger& trigger, const TriggerJob& job) {
  if (job.attempts >= k_most_attempts) return fmt::format("{} agents took it, and each fell silent", job.attempts);
  if (now() - trigger.created_at > k_day) return "no agent took it within a day";
  return has_reports(store, require_session(store, {.id = job.own_session}).id) ? "CI has run it" : "";
}

// Lists show the trigger's own session only while no agent has one.
void forget_own_verdict(Store store, const TriggerJob& job) {
  if (const auto row = session_with_id(store, job.own_session))
    forget_verdicts(store, *row, load_session(store, *row).session.build.name);
}

AgentJob work_of(Store store, const Trigger& trigger, const TriggerJob& job) {
  AgentJob work{.trigger = trigger.id,
                .commit = trigger.commit,
                .ref = trigger.ref,
                .suite = job.suite,
                .lease = job.lease,
                .attempt = job.attempts,
                .criteria = job.criteria,
                .base_url = trigger.base_url};
  // If the server had to fall back, its selection is not binding, since the agent may make a better one. Nor is it
  // if the server took every test for a file that its map lacks, which may be new on the agent's commit.
  const Subset subset = require_subset(store, job.subset).subset;
  const bool is_widened = !subset.plan->unmapped.empty() && subset.handed.size() == subset.plan->tests.size();
  if (!is_selective(subset.selection.basis) || is_widened) return work;
  for (const Rank rank : subset.handed) {
    if (subset.plan->tests[rank].priority != Priority::required)
      work.criteria.promised.push_back(subset.plan->tests[rank].path);
  }
  sort_unique(work.criteria.promised);
  return work;
}

}  // namespace

std::optional<AgentJob> lease_job(Store store, const AgentCall& call) {
  const Instant until = note_presence(store, call);
  for (auto& trigger : open_triggers(store)) {
    if (!trigger.base_url.empty() && !call.heeds_base_url) continue;
    // The first job to be taken determines the commit for all jobs of the trigger, so the others wait for it.
    const bool finding = std::ranges::any_of(trigger.jobs, [](const TriggerJob& job) {
      return job.state == JobState::running && job.agent_session == 0 && job.leased_until >= now();
    });
    for (auto& job : trigger.jobs) {
      if (finding || !job.is_open() || job.leased_until >= now()) continue;
      job.message = cause_to_give_up(store, trigger, job);
      if (job.message.empty() && !contains(call.suites, job.suite)) continue;
      job.state = job.message.empty() ? JobState::running : JobState::error;
      job.lease = new_uid();
      job.leased_until = until;
      job.agent_session = 0;
      ++job.attempts;
      save_trigger(store, trigger);
      forget_own_verdict(store, job);
      if (job.message.empty()) return work_of(store, trigger, job);
    }
  }
  return std::nullopt;
}

bool record_job_report(Store store, const JobReport& report) {
  const Instant until = note_presence(store, report.caller);
  auto trigger = find_trigger(store, report.trigger);
  if (!trigger) return false;
  const auto job = std::ranges::find(trigger->jobs, report.lease, &TriggerJob::lease);
  if (job == trigger->jobs.end() || job->state != JobState::running) return false;
  if (report.session != 0) job->agent_session = require_session(store, {.id = report.session}).session.id;
  if (!report.commit.empty()) trigger->commit = report.commit;
  job->state = report.state;
  job->message = report.message;
  job->leased_until = report.state == JobState::running ? until : 0;
  if (report.state == JobState::queued) {
    job->agent_session = 0;
    --job->attempts;
  }
  save_trigger(store, *trigger);
  forget_own_verdict(store, *job);
  return true;
}

}  // namespace smart_tests
