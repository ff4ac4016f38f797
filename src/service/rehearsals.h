#pragma once

// Takes what `calibrate` has found, and reports what it amounts to.

#include <optional>
#include <span>

#include "domain/rules.h"
#include "predict/history.h"
#include "store/store.h"

namespace smart_tests {

// Throws Error for one that `calibrate` cannot have made.
void keep_calibration(Store store, const Calibration& calibration);

// Gives nothing if there are no calibrations.
std::optional<RehearsalReport> report_on_rehearsals(std::span<const Calibration> calibrations, const History& history,
                                                    const Rules& rules);

}  // namespace smart_tests
