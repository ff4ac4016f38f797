#pragma once

// The use cases of the trigger API. The server only selects tests and tracks the jobs; agents run the tests.

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "service/service.h"
#include "store/store.h"
#include "verdict/verdict.h"

namespace smart_tests {

class NoAgent : public Error {
 public:
  using Error::Error;
};

struct TriggerRequest {
  Criteria criteria;
  std::vector<std::string> suite_ids;
  std::vector<std::string> case_ids;
  std::string commit;
  std::string ref;
  std::string base_url;
  bool wait = false;  // If true, `create_trigger` throws NoAgent unless every job can be taken.
};

PublicId create_trigger(Store store, const TriggerRequest& request);

struct JobStatus {
  TriggerJob job;  // Its state is brought up to date.
  Session session;
  Subset subset;    // The agent's subset once there is one, and until then the server's.
  Verdict verdict;  // The verdict and the cases are set only once the job has finished.
  std::vector<TestOutcome> cases;
};

struct TriggerStatus {
  Trigger trigger;
  std::vector<JobStatus> jobs;
  JobState state = JobState::queued;
};

// This skips the jobs' details, so it is cheap enough to poll. Throws NoAgent if a job waits and no agent is connected.
bool has_trigger_finished(Store store, PublicId id);
TriggerStatus trigger_status(Store store, PublicId id);

std::string suite_id(std::string_view suite);
std::string case_id(std::string_view suite, const TestPath& test);
}  // namespace smart_tests
