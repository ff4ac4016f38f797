#pragma once

#include "domain/json_codec.h"
#include "service/service.h"

// The JSON of our own client's calls, for those values that are not just their described fields.
namespace smart_tests {

Json to_whole_json(const Report& report);
void from_whole_json(const Json& json, Report& report);
Json to_whole_json(const Session& session);
void from_whole_json(const Json& json, Session& session);
Json to_whole_json(const Subset& subset);
void from_whole_json(const Json& json, Subset& subset);
Json to_whole_json(const Verdict& verdict);
void from_whole_json(const Json& json, Verdict& verdict);
Json to_whole_json(const std::map<std::string, Rules>& rules);
void from_whole_json(const Json& json, std::map<std::string, Rules>& rules);

template <>
inline constexpr auto k_json_keys<HealthQuestion> = std::array{JsonKey{"issue", "ailment"}};

inline auto names_of(Scope /*any*/) {
  return std::array{"read", "write", "admin"};
}
inline auto names_of(Division /*any*/) {
  return std::array{"by-time", "by-name"};
}
inline auto names_of(AnswerDetail /*any*/) {
  return std::array{"whole-plan", "handed-and-rest", "handed", "no-tests"};
}
inline auto names_of(CandidateSource /*any*/) {
  return std::array{"given", "previous-sessions", "guess"};
}

inline auto names_of(BatchState /*any*/) {
  return k_batch_state_names;
}
inline auto names_of(WorkerState /*any*/) {
  return k_worker_state_names;
}

inline auto names_of(Outcome /*any*/) {
  return std::array{"skipped", "passed", "flaky", "failed"};
}
inline auto names_of(Problem::Kind /*any*/) {
  return std::array{"error", "loss", "absence"};
}
inline auto names_of(HealthIssue /*any*/) {
  return k_health_issue_names;
}
inline auto names_of(HealthColumn /*any*/) {
  return k_health_column_names;
}

inline auto names_of(ListStatus /*any*/) {
  return k_list_status_names;
}

inline auto names_of(Onset::Kind /*any*/) {
  return std::array{"unknown", "new", "inherited", "long-inherited"};
}

inline auto names_of(Thoroughness /*any*/) {
  return std::array{"low", "medium", "high"};
}

}  // namespace smart_tests
