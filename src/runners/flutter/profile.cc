#include "runners/file_profiles.h"

namespace smart_tests {

Profile flutter_profile() {
  return files_profile(
      {.name = "flutter", .help = "Dart test files, or the folders that hold them", .masks = {"*_test.dart"}});
}

}  // namespace smart_tests
