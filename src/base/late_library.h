#pragma once

namespace smart_tests {

// libcurl, libpq, XGBoost and libarchive bring thirty more libraries along, and loading those would double the time
// that every command takes to start. So each is loaded when it is first called. packaging/package.sh names them too.

// Throws Error if the library is not installed.
void* late_symbol(const char* library, const char* name);

// A function of the library that the calling file names in `k_library`.
#define LATE(name)                                                                                     \
  ([] {                                                                                                \
    static const auto k_function = reinterpret_cast<decltype(&(name))>(late_symbol(k_library, #name)); \
    return k_function;                                                                                 \
  }())

}  // namespace smart_tests
