#pragma once

// Finds what is stored under the names and ids that users hold, and makes new ids. The `require_` functions throw
// NotFound for an unknown name or id.

#include <functional>
#include <string>

#include "service/service.h"
#include "store/builds.h"
#include "store/sessions.h"
#include "store/subsets.h"

namespace smart_tests {

RowId require_build(Store store, const std::string& name);
StoredSession require_session(Store store, const SessionName& name);
StoredSubset require_subset(Store store, PublicId id);

std::string new_uid();

// These return `wanted` if it is a valid id and free, and otherwise a random id. Clients of the protocol accept 31
// bits, and never 0.
PublicId free_session_id(Store store, PublicId wanted = 0);
PublicId free_subset_id(Store store, PublicId wanted = 0);

}  // namespace smart_tests
