#pragma once

// The JSON of values in the vendor's protocol, for both the client's and the server's side. The readers throw Error.

#include "domain/json.h"
#include "service/service.h"

namespace smart_tests {

Json path_json(const TestPath& path);
TestPath path_from(const Json& json);

// The format of the file that --prioritized-tests-mapping names.
Json mappings_json(std::span<const TestMapping> mappings);
std::vector<TestMapping> mappings_from(const Json& json);

std::string_view status_word(Status status);
std::string stats_json(const StatsQuestion& question, const SessionStats& stats);

Json build_json(const Build& build);
Json session_json(const Session& session);
// Reads a session's suite, flavors and observation mode, and the branch that the first version of the protocol sends.
Session session_from(const Json& json);

Json share_json(const Plan& plan, const Ranks& ranks);

}  // namespace smart_tests
