#include "runners/file_profiles.h"

namespace smart_tests {

// With no file Node runs all, and it takes a name that matches nothing for an error.
Profile node_test_profile() {
  return files_profile({.name = "node-test",
                        .help = "Test files of `node --test`, or the folders that hold them",
                        .masks = {"*.js", "*.cjs", "*.mjs", "*.ts", "*.cts", "*.mts"},
                        .nothing = "/dev/null"});
}

}  // namespace smart_tests
