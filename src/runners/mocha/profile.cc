#include "base/error.h"
#include "runners/file_profiles.h"
#include "runners/identity.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile mocha_profile() {
  return files_profile({.name = "mocha",
                        .help = "Test files, or the folders that hold them",
                        .masks = {"*.js", "*.cjs", "*.mjs", "*.ts"},
                        .nothing = fmt::format("--fgrep={}", k_no_such_test)});
}

}  // namespace smart_tests
