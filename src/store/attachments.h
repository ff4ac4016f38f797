#pragma once

#include "domain/session_record.h"
#include "store/store.h"

namespace smart_tests {

// One of the same name and text is kept once.
void save_attachment(Store store, RowId session, const Attachment& attachment);
std::vector<Attachment> attachments_of(Store store, RowId session);

// Both in the order of `attachments_of`.
std::vector<std::string> attachment_names(Store store, RowId session);
std::optional<std::string> attachment_text(Store store, RowId session, std::int64_t index);

}  // namespace smart_tests
