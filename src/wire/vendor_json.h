#pragma once

#include "domain/json.h"
#include "service/service.h"

namespace smart_tests {

// Values as the protocol has them, for both its ends. The readers throw Error.

Json path_json(const TestPath& path);
TestPath path_from(const Json& json);

// The file of --prioritized-tests-mapping.
Json mappings_json(std::span<const TestMapping> mappings);
std::vector<TestMapping> mappings_from(const Json& json);

std::string_view status_word(Status status);
std::string stats_json(const StatsQuestion& question, const SessionStats& stats);

Json build_json(const Build& build);
Json session_json(const Session& session);
// Its suite, flavors and mode, and the branch that the first version of the protocol gives it.
Session session_from(const Json& json);

Json share_json(const Plan& plan, const Ranks& ranks);

}  // namespace smart_tests
