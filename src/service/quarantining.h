#pragma once

// Puts flaky tests in quarantine by the workspace's rule, and releases tests that keep passing.

#include <span>
#include <string>

#include "domain/report.h"
#include "store/sessions.h"

namespace smart_tests {

// Counts a session's new reports towards the release of the tests in quarantine.
void count_passes(Store store, const Session& session, std::span<const Report> reports);

// Puts the cases in quarantine that the workspace's rule asks for, if it has one.
void apply_quarantine_rule(Store store, const std::string& suite);

}  // namespace smart_tests
