#pragma once

#include <vector>

#include "service/health_questions.h"
#include "store/store.h"

namespace smart_tests {

SessionReport report_on(Store store, PublicId session);
std::vector<FlakeSuspect> find_flake_suspects(Store store, PublicId session, Thoroughness thoroughness);

}  // namespace smart_tests
