#include "cli/steering_options.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "system/console.h"
#include "system/files.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

constexpr const char* k_flaky = "--ignore-flaky-tests-above";
constexpr const char* k_hours = "--prioritize-tests-failed-within-hours";
constexpr const char* k_mapping = "--prioritized-tests-mapping";

std::int64_t parse_hours(const std::string& text) {
  const auto hours = parse_integer(text).value_or(-1);
  if (hours < 0 || hours > 720) throw Error("'{}' is not a whole number from 0 to 720", text);
  return hours;
}

std::vector<TestMapping> read_mappings(const std::string& file) {
  const std::string text = read_text(file);
  return about(file, [&] { return mappings_from(parse_json(text)); });
}

}  // namespace

std::vector<OptionSpec> steering_options() {
  return {{"--goal-spec", "STEPS", "Such as 'dropFlakyTests(score=0.5),select(timePercentage=25%)'"},
          {"--ignore-new-tests", "", "Leave out tests that have no result yet"},
          {k_flaky, "SCORE", "Leave out tests whose flakiness, from 0 to 1, is above this"},
          {k_hours, "HOURS", "Put tests that failed so lately first"},
          {k_mapping, "FILE", "Put the tests first that it maps to a changed folder"}};
}

void read_steering(const Arguments& arguments, Goal& goal, Steering& steering) {
  steering.ignore_new = arguments.has("--ignore-new-tests");
  if (const auto score = arguments.parsed(k_flaky, parse_score); score > 0) steering.drop_flaky_above = score;
  steering.failed_within = arguments.parsed(k_hours, parse_hours).value_or(0) * 3600 * k_second;
  if (steering.failed_within > 0 && (steering.ignore_new || steering.drop_flaky_above))
    throw Error("{} cannot be used with --ignore-new-tests or {}", k_hours, k_flaky);
  steering.mappings = arguments.parsed(k_mapping, read_mappings).value_or(std::vector<TestMapping>());
  const auto spec = arguments.value("--goal-spec");
  if (spec && goal.stated && goal.kind != Goal::Kind::similarity) {
    warn("several goals are given, and --goal-spec does not count");
  } else if (spec) {
    about("--goal-spec", [&] { apply_goal_spec(*spec, goal, steering); });
  }
}

}  // namespace smart_tests
