#include "cli/steering_options.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/git_output.h"
#include "cli/marks.h"
#include "domain/file_names.h"
#include "execute/context.h"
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

// Returns all values of a repeatable option. `@FILE` stands for the values in that file, one on each line.
std::vector<std::string> listed(const Arguments& arguments, std::string_view option) {
  std::vector<std::string> values;
  for (const auto& given : arguments.all(option)) {
    const std::string text = given.starts_with('@') ? about(option, [&] { return read_text(given.substr(1)); }) : given;
    for (const auto line : lines_of(text)) {
      if (!trim(line).empty()) values.emplace_back(trim(line));
    }
  }
  return values;
}

std::vector<std::string> tags_of(const Arguments& arguments, std::string_view option) {
  std::vector<std::string> tags;
  for (const auto& given : arguments.all(option)) {
    for (const auto tag : split(given, ",")) tags.push_back(about(option, [&] { return normal_tag(tag); }));
  }
  return tags;
}

// Returns a changed file's path from the repository's root. The given name may count from the root, as Git's names do,
// or from the current folder, as people's do.
std::string changed_file(const Workspace& workspace, const std::string& given) {
  const std::string name = normal_path(unquoted_path(given));
  if (is_absolute_path(name)) return workspace.relative(name);
  const std::string here = normal_path(path_in(workspace.folder, name));
  return !is_file(workspace.absolute(name)) && is_file(workspace.absolute(here)) ? here : name;
}

Criteria criteria_of(Context& context) {
  const Arguments& arguments = context.arguments();
  if (const auto file = arguments.value("--criteria")) return from_json_text<Criteria>(read_text(*file));
  Criteria criteria{.tags = tags_of(arguments, "--tag")};
  for (const auto& given : arguments.all("--strategy")) {
    for (const auto name : split(given, ",")) about("--strategy", [&] { criteria.add(lower(trim(name))); });
  }
  // Giving a strategy's option turns that strategy on.
  for (const auto& [option, strategy] : {std::pair{"--diff-file", "changed"},
                                         {"--min-flake-rate", "flaky"},
                                         {"--within-days", "recent"},
                                         {"--tag", "tags"},
                                         {"--test", "manual"}}) {
    if (arguments.has(option)) criteria.add(strategy);
  }
  if (arguments.has("--diff-file")) {
    auto& files = criteria.diff_files.emplace();
    for (const auto& file : listed(arguments, "--diff-file")) files.push_back(changed_file(context.workspace(), file));
    sort_unique(files);
  }
  for (const auto& test : listed(arguments, "--test"))
    criteria.tests.push_back(about("--test", [&] { return pattern_here(context, test); }));
  if (criteria.has(Strategy::manual) && !arguments.has("--test")) throw Error("the strategy `manual` needs --test");
  criteria.min_flake_rate = arguments.parsed("--min-flake-rate", parse_rate).value_or(criteria.min_flake_rate);
  criteria.within_days = arguments.parsed("--within-days", parse_positive).value_or(criteria.within_days);
  criteria.check();
  return criteria;
}

}  // namespace

std::vector<OptionSpec> steering_options() {
  return {{"--strategy", "NAME", "changed, flaky, recent, tags, failed-last-run, manual or predictive; repeatable"},
          {"--diff-file", "FILE", "For changed: a changed file, in place of those from Git; repeatable, or @LIST"},
          {"--min-flake-rate", "RATE", "For flaky: the least share of a test's runs in 30 days (0.05)"},
          {"--within-days", "DAYS", "For recent: its file was edited so lately (7)"},
          {"--tag", "TAG", "For tags; repeatable"},
          {"--test", "TEST", "For manual: a test, file, folder or glob; repeatable, or @LIST"},
          {"--exclude-tag", "TAG", "Leave out tests with this tag; repeatable"},
          {"--skip-already-run", "", "Leave out tests that have a result in this session"},
          {"--allow-empty", "", "If a strategy matches nothing, select nothing in place of falling back"},
          {"--criteria", "FILE", ""},
          {"--goal-spec", "STEPS", "Such as 'dropFlakyTests(score=0.5),select(timePercentage=25%)'"},
          {"--ignore-new-tests", "", "Leave out tests that have no result yet"},
          {k_flaky, "SCORE", "Leave out tests whose flakiness, from 0 to 1, is above this"},
          {k_hours, "HOURS", "Put tests that failed so lately first"},
          {k_mapping, "FILE", "Put the tests first that it maps to a changed folder"}};
}

void read_steering(Context& context, Goal& goal, Steering& steering) {
  const Arguments& arguments = context.arguments();
  steering.criteria = criteria_of(context);
  steering.excluded_tags = tags_of(arguments, "--exclude-tag");
  steering.skip_already_run = arguments.has("--skip-already-run");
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
