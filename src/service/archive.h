#pragma once

// Exports a workspace as session records, and imports such records. wire/history_file.h is their file format.

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// Passes `sink` one record for each session, oldest build first.
void export_records(Store store, const ExportFilter& filter, const RecordSink& sink);

// Adds what the store lacks. Any order and any repetition of the same records leads to the same history.
ImportCounts import_records(Store store, const RecordSource& source);

}  // namespace smart_tests
