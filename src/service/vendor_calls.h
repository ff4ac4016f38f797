#pragma once

// The use cases that only the vendor's clients have. The server's routes call them directly, inside a transaction, so
// they have no rows in the table of calls.

#include <map>

#include "service/calls/selection.h"
#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// Returns the recorded commits of the latest builds. A client does not upload these or their ancestors again.
std::vector<std::string> latest_commits(Store store);

void name_session(Store store, const SessionName& session, const std::string& name);
PublicId session_named(Store store, const std::string& build, const std::string& name);

// The vendor's client sends no change, and may have spelled earlier results otherwise than these candidates. Such
// files count as renamed, so their history follows.
Change change_for_vendor(Store store, const SubsetRequest& request);

PublicId previous_subset(Store store, PublicId id);

// The tests in each suite's latest ranking that are named like one of these files.
std::vector<TestPath> tests_named_like(Store store, std::vector<std::string> files);

// Sorted by name. In observation mode every test counts as selected.
std::vector<GroupPart> groups_of(Store store, PublicId subset);

}  // namespace smart_tests
