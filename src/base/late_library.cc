#include "base/late_library.h"

#include <dlfcn.h>

#include "base/error.h"

namespace smart_tests {

void* late_symbol(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
  if (symbol == nullptr) throw Error("this needs the library {}: {}", library, dlerror());
  return symbol;
}

}  // namespace smart_tests
