#pragma once

// Does a piece of work in a process of its own. The work may change its folder and its variables, and may hang.

#include <functional>
#include <optional>
#include <string>

#include "base/time.h"

namespace smart_tests {

enum class WorkEnd : std::uint8_t {
  done,
  ended,   // It has run out of time, or a Supervisor of this process has got a signal.
  failed,  // It has thrown or crashed.
};

// All output of `work` goes to the file `log`, and it has no input. It is ended after `time`.
WorkEnd work_apart(const std::string& log, const std::function<void()>& work, std::optional<Micros> time);

// Inside such work, this sets the time after which it is ended, with the program that it is running. 0 is no limit.
void limit_time(Micros time);

}  // namespace smart_tests
