#include "base/version.h"

namespace smart_tests {

std::string_view version() {
  return SMART_TESTS_VERSION;
}

}  // namespace smart_tests
