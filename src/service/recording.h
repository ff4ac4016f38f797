#pragma once

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

RowId add_build(Store store, Build build);
SessionName add_session(Store store, const NewSession& request);
UploadReceipt add_upload(Store store, Upload upload);

}  // namespace smart_tests
