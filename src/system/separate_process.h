#pragma once

// Does a piece of work in a process of its own. The work may change its folder and its variables, and may hang.

#include <functional>
#include <string>

#include "base/time.h"

namespace smart_tests {

// All output of `work` goes to the file `log`, and it has no input. Returns false if it did not come to its end: it has
// run out of time, has thrown, or has been stopped because a Supervisor of this process got a signal.
bool work_apart(const std::string& log, const std::function<void()>& work);

// Inside such work, this sets the time after which it is ended, with the program that it is running. 0 is no limit.
void limit_time(Micros time);

}  // namespace smart_tests
