#pragma once

// The parts of a file that is cut are traced by several workers, and only all of them together are its trace.

#include "domain/file_part.h"
#include "domain/traces.h"

namespace smart_tests {

// The path under which the trace of this part is kept. It lies in the file, as a case does.
TestPath traced_part(const FilePart& part);

// Marks the traces of each file that lacks a part as partial, so that any edit selects the file.
void doubt_incomplete_parts(Traces& traces);

}  // namespace smart_tests
