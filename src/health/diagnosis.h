#pragma once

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

// What keeps the model from learning, as the latest sessions show it. They come oldest first.
std::vector<Finding> diagnose_sessions(std::span<const SessionRecord> sessions);

// Patterns of the settings that name no file, and no test of these sessions. A slip leaves a critical test unprotected.
std::vector<Finding> diagnose_tags(const PatternTable& tags, std::span<const std::string> files,
                                   std::span<const SessionRecord> sessions);

}  // namespace smart_tests
