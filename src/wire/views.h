#pragma once

// The vendor's `view` queries, which the command and the server answer alike. The parameters are those of the URL.

#include <functional>
#include <string>

#include "domain/json.h"
#include "service/service.h"

namespace smart_tests {

using ViewParameters = std::function<std::string(const std::string& name)>;

// These throw Error for a wrong parameter.
Json weekly_view(Service& service, HealthIssue issue, const ViewParameters& parameter);
Json results_view(Service& service, const ViewParameters& parameter);
Json subsets_view(Service& service, PublicId session);

Json gate_json(const Verdict& verdict);

}  // namespace smart_tests
