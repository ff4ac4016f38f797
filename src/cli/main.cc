#include <exception>

#ifdef SMART_TESTS_MIMALLOC
#include <mimalloc.h>
#endif

#include "cli/launchable.h"
#include "cli/parser.h"
#include "system/console.h"

int main(int argc, char** argv) {
  using namespace smart_tests;
#if defined(SMART_TESTS_MIMALLOC) && MI_MALLOC_VERSION < 210
  // Return freed memory to the system at once. Otherwise the old buffers of a growing vector add to the peak memory.
  mi_option_set(mi_option_decommit_delay, 0);
#endif
  try {
    Invocation invocation =
        parse_command_line(with_launchable_spellings(root_command()), {argv, static_cast<std::size_t>(argc)});
    if (invocation.run == nullptr) {
      print(invocation.text);
      return invocation.exit_code;
    }
    return run_translated(std::move(invocation), argv[0]);
  } catch (const std::exception& error) {
    complain(error.what());
    return 1;
  }
}
