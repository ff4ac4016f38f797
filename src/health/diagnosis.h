#pragma once

// Finds mistakes in how a project is set up, from its recorded sessions, and says how to fix each one.

#include <span>
#include <string>
#include <vector>

#include "domain/rules.h"
#include "domain/session_record.h"

namespace smart_tests {

struct Finding {
  std::string check;  // A name for scripts.
  std::string problem;
  std::string cure;
};

// Finds what keeps the model from learning. `sessions` are the latest ones, oldest first.
std::vector<Finding> diagnose_sessions(std::span<const SessionRecord> sessions);

// Finds the tag patterns in the settings that match no file and no test of these sessions. A typo in one can leave a
// critical test unprotected.
std::vector<Finding> diagnose_tags(const PatternTable& tags, std::span<const std::string> files,
                                   std::span<const SessionRecord> sessions);

}  // namespace smart_tests
