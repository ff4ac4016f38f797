#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.h"

namespace smart_tests {

// Each target defines this. It may refuse its input with an Error, and in no other way.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline void unless_refused(const auto& work) {
  try {
    work();
  } catch (const Error& error) {
    require(!std::string_view(error.what()).empty());
  }
}

}  // namespace smart_tests

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer asks for this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  smart_tests::unless_refused([&] { smart_tests::fuzz({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
