#pragma once

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// Both store the subset that they answer with, unless the policy is to stop for want of evidence.
SubsetAnswer answer_request(Store store, const SubsetRequest& request);
SubsetAnswer answer_split(Store store, PublicId subset, const Split& split);

Service::Candidates candidates_for(Store store, const StoredSession& stored);

}  // namespace smart_tests
