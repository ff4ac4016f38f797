#pragma once

// Orders the reports of an upload among those that its session already has.
//
// A report without an upload number gets the next number, or the number of the upload that it continues. A report whose
// results are in the session already, but which is from a later run, gets a digest of its own. Otherwise a test that
// failed, passed and failed again in the same way would seem to have ended with a pass.

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

void number_uploads(Store store, RowId session, Upload& upload);

}  // namespace smart_tests
