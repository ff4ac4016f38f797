#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "service/service.h"
#include "store/store.h"
#include "verdict/verdict.h"

namespace smart_tests {

// The use cases of the trigger API. The server only selects and keeps count: agents do the work.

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
  bool wait = false;  // Throws NoAgent unless every job can be taken.
};

PublicId create_trigger(Store store, const TriggerRequest& request);

struct JobStatus {
  TriggerJob job;  // With the state that it has now.
  Session session;
  Subset subset;    // The agent's, once it has one.
  Verdict verdict;  // These two only once it has finished.
  std::vector<TestOutcome> cases;
};

struct TriggerStatus {
  Trigger trigger;
  std::vector<JobStatus> jobs;
  JobState state = JobState::queued;
};

// Without the jobs' details: cheap enough to poll. Throws NoAgent if a job waits for one that is not there.
bool has_trigger_finished(Store store, PublicId id);
TriggerStatus trigger_status(Store store, PublicId id);

std::string suite_id(std::string_view suite);
std::string case_id(std::string_view suite, const TestPath& test);
// The tests of the suite as last seen, sorted.
std::vector<TestPath> known_cases(Store store, const std::string& suite);

}  // namespace smart_tests
