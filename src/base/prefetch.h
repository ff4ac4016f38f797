#pragma once

// Asks the processor to load memory that a loop will soon read.

namespace smart_tests {

inline void prefetch_memory(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and removes the calls to it. This prevents that.
  asm volatile("");
}

}  // namespace smart_tests
