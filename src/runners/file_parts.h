#pragma once

// What the drivers of runners that can take a part of a file share. domain/file_part.h says what a part is.

#include "runners/driver.h"

namespace smart_tests {

// The files among the candidates that ask for their cases to run in order.
std::vector<std::string> files_that_run_in_order(const Job& job, Tests candidates);

// Notes in the reports of one call which parts it took. Runners report the other parts' cases as skipped, and those are
// dropped.
void keep_to_parts(std::span<const FilePart> parts, std::span<Report> reports);

}  // namespace smart_tests
