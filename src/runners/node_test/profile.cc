#include "runners/file_profiles.h"

namespace smart_tests {

// An empty selection prints /dev/null, because Node runs every test if it gets no file, and fails on a name that
// matches nothing.
Profile node_test_profile() {
  return files_profile({.name = "node-test",
                        .help = "Test files of `node --test`, or the folders that hold them",
                        .masks = {"*.js", "*.cjs", "*.mjs", "*.ts", "*.cts", "*.mts"},
                        .nothing = "/dev/null"});
}

}  // namespace smart_tests
