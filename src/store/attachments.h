#pragma once

#include "domain/session_record.h"
#include "store/store.h"

namespace smart_tests {

// One of the same name and text is kept once.
void save_attachment(Store store, RowId session, const Attachment& attachment);
std::vector<Attachment> attachments_of(Store store, RowId session);

}  // namespace smart_tests
