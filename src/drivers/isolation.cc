#include "drivers/isolation.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// A package manager runs "posttest" only after "test" has passed.
std::string script_after(const Words& command) {
  if (!contains(std::array{"npm", "yarn", "pnpm"}, base_name(command.front())) || !is_file("package.json")) return "";
  const Json package = Json::parse(read_text("package.json"), nullptr, false);
  for (const auto& word : command) {
    if (field(package, "scripts").contains("post" + word)) return "post" + word;
  }
  return "";
}

std::string doubt_about_command(const Words& command) {
  static const RE2 k_threshold(R"(^(.*/)?(nyc|c8)$|check-coverage|fail[-_]under)");
  if (const std::string script = script_after(command); !script.empty())
    return fmt::format("the script `{}` has not run", script);
  const auto word =
      std::ranges::find_if(command, [](const auto& each) { return RE2::PartialMatch(each, k_threshold); });
  return word == command.end() ? "" : fmt::format("`{}` may fail it too", *word);
}

}  // namespace

std::vector<TestPath> tests_to_set_apart(const Driver& driver, const Job& job, Tests tests,
                                         std::span<const Dependency> dependencies) {
  if (driver.isolation != Isolation::own_call || job.quarantine.empty()) return {};
  std::set<TestPath> tied;
  for (const auto& dependency : dependencies) tied.insert({dependency.test, dependency.needs});
  std::vector<TestPath> apart;
  std::ranges::copy_if(tests, std::back_inserter(apart),
                       [&](const TestPath& test) { return job.quarantine.touches(test) && !tied.contains(test); });
  return apart;
}

std::string doubt_about(const Driver& driver, Job& job, int exit_code, bool is_apart) {
  if (driver.failure_code.value_or(exit_code) != exit_code) return "that is not its exit code for failed tests";
  if (driver.isolation == Isolation::expected_failure)
    return "it has another cause too, such as a coverage threshold or a leak check";
  if (driver.isolation == Isolation::own_call && !is_apart && !driver.fails_only_for_tests)
    return "the quarantined tests could not be run apart from the others";
  const std::string own = driver.isolation == Isolation::none && driver.doubt != nullptr ? driver.doubt(job) : "";
  return own.empty() ? doubt_about_command(job.command) : own;
}

}  // namespace smart_tests
