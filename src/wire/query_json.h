#pragma once

#include "service/service.h"

namespace smart_tests {

// The answers that commands print just as the protocol has them.

std::string_view status_word(Status status);
std::string stats_json(const StatsQuestion& question, const SessionStats& stats);

}  // namespace smart_tests
