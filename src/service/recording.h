#pragma once

// Implements the calls of service/calls/recording.h.

#include "service/calls/recording.h"
#include "store/store.h"

namespace smart_tests {

RowId add_build(Store store, Build build);
void move_alias(Store store, const std::string& alias, const std::string& build);
std::vector<Alias> aliases_like(Store store, const std::string& pattern);

SessionName add_session(Store store, const NewSession& request);
CandidateList candidates_for(Store store, const SessionName& name, bool only_handed);
// Only appends the reports. They are learned when the history is next needed; see service/suite_history.h.
UploadReceipt add_upload(Store store, Upload upload);
void add_attachments(Store store, const SessionName& name, std::span<const Attachment> attachments);

}  // namespace smart_tests
