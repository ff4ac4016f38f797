#include "cli/values.h"

#include "base/sorted.h"
#include "base/text.h"
#include "system/console.h"
#include "system/files.h"
#include "wire/requests.h"

namespace smart_tests {
namespace {

std::string or_file_content(const std::string& text) {
  if (!text.starts_with('@')) return std::string(trim(text));
  std::string content(trim(read_text(text.substr(1))));
  if (content.empty()) throw Error("{} is empty: did the command that writes it fail?", text.substr(1));
  return content;
}

}  // namespace

Pairs pairs_of(const Arguments& arguments, std::string_view option) {
  Pairs pairs;
  for (const std::string_view text : arguments.all(option)) {
    const auto at = text.find(text.contains('=') ? '=' : ':');
    if (at == std::string_view::npos || trim(text.substr(0, at)).empty())
      throw Error("{}: '{}' is not KEY=VALUE", option, text);
    pairs.emplace_back(trim(text.substr(0, at)), trim(text.substr(at + 1)));
  }
  return pairs;
}

std::optional<Instant> timestamp_of(const Arguments& arguments) {
  return arguments.parsed("--timestamp", [](const std::string& text) {
    const auto instant = parse_timestamp(trim(text));
    if (!instant) throw Error("'{}' is not a time such as 2026-01-31T09:30:00, with an optional zone", text);
    return *instant;
  });
}

SessionName session_of(const Arguments& arguments) {
  const std::string given = arguments.required("--session");
  return about("--session", [&] {
    const std::string text = or_file_content(given);
    const auto parts = split(text, "/");
    const bool dry = parts.back() == k_dry_run_session && arguments.has("--dry-run");
    const auto id = parse_integer(parts.back()).value_or(0);
    if (parts.size() != 4 || parts[0] != "builds" || parts[1].empty() || parts[2] != "test_sessions" ||
        (id < 1 && !dry)) {
      throw Error("'{:.200}' is not what `record session` prints: builds/NAME/test_sessions/ID{}", text,
                  is_file(text) ? "; for a file, write @" + text : "");
    }
    return SessionName{.build = std::string(parts[1]), .id = id};
  });
}

std::string session_text(const SessionName& name) {
  return fmt::format("builds/{}/test_sessions/{}", name.build,
                     name.id == 0 ? std::string(k_dry_run_session) : std::to_string(name.id));
}

Period period_of(const Arguments& arguments) {
  arguments.forbid_with("--month", {"--days"});
  return arguments.parsed("--month", month_named)
      .value_or(Period{.days = arguments.parsed("--days", parse_positive).value_or(k_health_days)});
}

PublicId parse_subset_id(const std::string& text) {
  const std::string id = or_file_content(text);
  return parse_positive(id.starts_with("subset/") ? after_last(id, "/") : id);
}

std::string choice_of(const Arguments& arguments, std::string_view option, const std::vector<std::string>& choices) {
  if (!arguments.has(option)) return choices.front();
  std::string choice = lower(arguments.required(option));
  if (contains(choices, choice)) return choice;
  throw Error("{}: '{}' is not one of {}", option, choice,
              join(std::span(choices).subspan(choices.front().empty() ? 1 : 0), ", "));
}

Goal goal_of(const Arguments& arguments) {
  const auto target = arguments.parsed("--target", parse_percent);
  const auto time = arguments.parsed("--time", parse_duration);
  const auto confidence = arguments.parsed("--confidence", parse_percent);
  const auto similarity = arguments.parsed("--similarity", parse_score);
  std::vector<std::string> given;
  for (const auto& option : goal_options()) {
    if (arguments.has(option.name)) given.push_back(option.name);
  }
  if (given.size() > 1) warn(fmt::format("several goals are given, and only {} counts", given.front()));
  if (target) return {.kind = Goal::Kind::target, .share = *target, .stated = true};
  if (time) return {.kind = Goal::Kind::time, .time = *time, .stated = true};
  if (confidence) return {.share = *confidence, .stated = true};
  if (similarity) return {.kind = Goal::Kind::similarity, .share = *similarity, .stated = true};
  return {};
}

std::vector<OptionSpec> goal_options() {
  return {{"--target", "PERCENT", "Share of the expected test time to select"},
          {"--time", "DURATION", "Expected time on the clock, such as 300, 10m or 1h30m"},
          {"--confidence", "PERCENT", "Chance of catching a change that newly breaks something (for subset, 90%)"},
          {"--similarity", "SCORE", "Select tests whose relevance to the change is above this, from 0 to 1"}};
}

}  // namespace smart_tests
