#include <nlohmann/json.hpp>

#include "domain/json.h"
#include "runners/file_profiles.h"
#include "runners/selectors.h"

namespace smart_tests {

Profile codeceptjs_profile() {
  Profile profile =
      files_profile({.name = "codeceptjs", .help = "Test files, as the JSON of a CodeceptJS configuration"});
  profile.format = [](Tests tests, Use /*use*/, SubsetContext& context) {
    return R"({"tests": [)" +
           joined(tests, ", ", [&](const TestPath& test) { return json_text(file_argument(test, context)); }) + "]}";
  };
  return profile;
}

}  // namespace smart_tests
