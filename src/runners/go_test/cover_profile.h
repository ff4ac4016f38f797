#pragma once

// Keeps Go's -coverprofile complete when a run takes several calls of `go test`, each of which overwrites it.

#include "runners/driver.h"

namespace smart_tests {

// Call it after each call. It adds to the profile what the earlier calls wrote.
void gather_go_cover_profile(const Job& job);

}  // namespace smart_tests
