#include "health/savings.h"

namespace smart_tests {

std::string format_saving(Micros saved, bool is_measured) {
  return format_duration(saved) + (is_measured || saved == 0 ? "" : " (an estimate)");
}

}  // namespace smart_tests
