#include "health/savings.h"

namespace smart_tests {

std::string format_saving(Micros saved, bool is_measured) {
  return format_duration(saved) + (is_measured || saved == 0 ? "" : " (an estimate)");
}

std::string format_recorded_time(Micros time) {
  return time == 0 ? "–" : format_duration(time);
}

}  // namespace smart_tests
