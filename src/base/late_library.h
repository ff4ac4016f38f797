#pragma once

// Loads shared libraries on first use instead of at start-up.

namespace smart_tests {

// libcurl, libpq, XGBoost and libarchive depend on thirty more libraries, and loading those would double the time that
// every command takes to start. So each of the four is loaded when it is first called. packaging/package.sh lists them
// too.

// Throws Error if the library is not installed.
void* late_symbol(const char* library, const char* name);

// Gives the function `name` from the library that the calling file names in its constant `k_library`.
#define LATE(name)                                                                                     \
  ([] {                                                                                                \
    static const auto k_function = reinterpret_cast<decltype(&(name))>(late_symbol(k_library, #name)); \
    return k_function;                                                                                 \
  }())

}  // namespace smart_tests
