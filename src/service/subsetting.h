#pragma once

// Implements the selection calls: it finds or makes the plan for a request, and selects tests from it.

#include "service/calls/selection.h"
#include "store/store.h"

namespace smart_tests {

// These functions store the subset that they return. They throw Error instead if there is too little evidence and the
// policy is to stop.
SubsetAnswer answer_request(Store store, SubsetRequest request);
std::optional<SubsetAnswer> answer_for_known_list(Store store, const SubsetRequest& request, const std::string& digest);
SubsetAnswer answer_split(Store store, PublicId subset, const Split& split, AnswerDetail wanted);

SubsetDetails details_of_subset(Store store, PublicId id, AnswerDetail wanted);

}  // namespace smart_tests
