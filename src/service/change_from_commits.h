#pragma once

#include "domain/session.h"
#include "store/store.h"

namespace smart_tests {

// The change under test as far as recorded commits and builds show it, for a client that did not work it out.
Change change_from_commits(Store store, const Session& session, std::string_view use_case);

}  // namespace smart_tests
