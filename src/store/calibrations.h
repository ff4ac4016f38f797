#pragma once

// Stores what `calibrate` has found. It belongs to no build, so `prune` leaves it.

#include <vector>

#include "domain/rehearsal.h"
#include "store/store.h"

namespace smart_tests {

// A calibration only grows, so a copy with fewer faults does not replace the stored one. Only the latest ones are kept.
void save_calibration(Store store, RowId suite, const Calibration& calibration);

// Oldest first.
std::vector<Calibration> calibrations_of(Store store, RowId suite);

}  // namespace smart_tests
