#pragma once

// Works out the change under test from recorded commits and builds, for a client that did not send one.

#include "domain/session.h"
#include "store/store.h"

namespace smart_tests {

Change change_from_commits(Store store, const Session& session, std::string_view use_case);

}  // namespace smart_tests
