#pragma once

// Puts a saving into words, in the same way for every command and page.

#include <string>

#include "base/time.h"

namespace smart_tests {

// Such as "3 min 5 s", or "3 min 5 s (an estimate)" if it is not wholly measured.
std::string format_saving(Micros saved, bool is_measured);

// Gives "–" for 0, which stands for a time that was not recorded.
std::string format_recorded_time(Micros time);

}  // namespace smart_tests
