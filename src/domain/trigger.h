#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domain/criteria.h"
#include "domain/session.h"

namespace smart_tests {

enum class JobState : std::uint8_t { queued, running, passed, failed, error, empty };

// One suite's part of a triggered run.
struct TriggerJob {
  std::string suite;
  PublicId own_session = 0;  // Holds the server's selection. CI may record against it, in place of an agent.
  PublicId subset = 0;
  Criteria criteria;  // What an agent selects by. It never holds a command.

  JobState state = JobState::queued;
  std::string message;
  std::string lease;  // Names the attempt of the agent that has it.
  Instant leased_until = 0;
  std::int64_t attempts = 0;
  PublicId agent_session = 0;

  [[nodiscard]] bool is_open() const { return state == JobState::queued || state == JobState::running; }
  [[nodiscard]] PublicId session() const { return agent_session != 0 ? agent_session : own_session; }
};

// A run that was asked for over HTTP.
struct Trigger {
  PublicId id = 0;
  Instant created_at = 0;
  std::string commit;  // Once an agent has found it, the whole hash, so that all jobs test the same.
  std::string ref;
  std::vector<TriggerJob> jobs;
};

// An agent asks for work, which also says that it is there.
struct AgentCall {
  std::string agent;
  std::vector<std::string> suites;  // None when it leaves.
  std::int64_t lease_seconds = 0;
};

struct AgentJob {
  PublicId trigger = 0;
  std::string commit;
  std::string ref;
  std::string suite;
  std::string lease;
  std::int64_t attempt = 0;
  Criteria criteria;
};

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

}  // namespace smart_tests
