#include "system/environment.h"

#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <random>

#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool environment_flag(const char* name) {
  return !contains(std::array{"", "0", "false", "no", "off"}, lower(trim(environment(name))));
}

std::string machine_name() {
  std::string host;
  std::string boot;
  std::ifstream("/proc/sys/kernel/hostname") >> host;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return host + " " + boot;
}

Instant now() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

Micros stopwatch() {
  using namespace std::chrono;
  return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count();
}

std::uint64_t random_number() {
  static thread_local std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

}  // namespace smart_tests
