#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/health_questions.h"
#include "store/store.h"

namespace smart_tests {

// A named suite that is not there is NotFound.
HealthList list_health(Store store, const HealthQuestion& question);
ResultList list_results(Store store, const ResultQuestion& question);
std::vector<Trends> list_trends(Store store, const std::optional<std::string>& suite, const Period& period);

}  // namespace smart_tests
