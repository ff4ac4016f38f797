#pragma once

// Test runs that are requested over HTTP, and the messages by which agents take their jobs and report on them.

#include <cstdint>
#include <string>
#include <vector>

#include "base/describe.h"
#include "domain/criteria.h"
#include "domain/session.h"

namespace smart_tests {

enum class JobState : std::uint8_t { queued, running, passed, failed, error, empty };

// One suite's part of a triggered run.
struct TriggerJob {
  std::string suite;
  // The session that holds the server's selection. A CI job may record results in it, in place of an agent.
  PublicId own_session = 0;
  PublicId subset = 0;
  Criteria criteria;  // The agent selects tests by these. They never hold a command to run.

  JobState state = JobState::queued;
  std::string message;
  std::string lease;  // Identifies the attempt of the agent that has the job.
  Instant leased_until = 0;
  std::int64_t attempts = 0;
  PublicId agent_session = 0;

  [[nodiscard]] bool is_open() const { return state == JobState::queued || state == JobState::running; }
  [[nodiscard]] PublicId session() const { return agent_session != 0 ? agent_session : own_session; }
};
DESCRIBE_FIELDS(TriggerJob, suite, own_session, subset, criteria, state, message, lease, leased_until, attempts,
                agent_session);

// A run that was asked for over HTTP.
struct Trigger {
  PublicId id = 0;
  Instant created_at = 0;
  // An agent replaces this with the full hash once it has found the commit, so that all jobs test the same code.
  std::string commit;
  std::string ref;
  std::vector<TriggerJob> jobs;
  std::string base_url;  // The site that the tests are to visit, or empty.
};
DESCRIBE_FIELDS(Trigger, id, created_at, commit, ref, jobs, base_url);

// An agent's request for work. It also tells the server that the agent is alive.
struct AgentCall {
  std::string agent;
  std::vector<std::string> suites;  // Empty when the agent signs off.
  std::int64_t lease_seconds = 0;
  bool heeds_base_url = false;  // An older agent would test its usual site instead.
};
DESCRIBE_FIELDS(AgentCall, agent, suites, lease_seconds, heeds_base_url);

struct AgentJob {
  PublicId trigger = 0;
  std::string commit;
  std::string ref;
  std::string suite;
  std::string lease;
  std::int64_t attempt = 0;
  Criteria criteria;
  std::string base_url;
};
DESCRIBE_FIELDS(AgentJob, trigger, commit, ref, suite, lease, attempt, criteria, base_url);

// What an agent says of the job that it has. Each report renews its lease.
struct JobReport {
  AgentCall caller;
  PublicId trigger = 0;
  std::string lease;
  JobState state = JobState::running;  // `queued` gives the job back.
  std::string message;
  std::string commit;
  PublicId session = 0;
};
DESCRIBE_FIELDS(JobReport, caller, trigger, lease, state, message, commit, session);

}  // namespace smart_tests
