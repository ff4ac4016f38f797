#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "execute/context.h"
#include "service/databases.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// An age needs an unambiguous unit, unlike other durations. If "6m" were meant as months and read as minutes, nearly
// everything would be dropped.
Instant parse_age(const std::string& text) {
  static const RE2 k_age(R"((\d{1,6}) ?([a-z]*))");
  constexpr std::array<std::pair<std::string_view, Instant>, 7> k_units{{{"seconds", 1000},
                                                                         {"minutes", 60'000},
                                                                         {"hours", k_day / 24},
                                                                         {"days", k_day},
                                                                         {"weeks", 7 * k_day},
                                                                         {"months", 31 * k_day},
                                                                         {"years", 366 * k_day}}};
  std::int64_t count = 0;
  std::string unit;
  const auto fits = [&](const auto& each) { return each.first.starts_with(unit); };
  if (!RE2::FullMatch(lower(text), k_age, &count, &unit) || std::ranges::count_if(k_units, fits) != 1)
    throw Error("'{}' needs a unit that is clear, as in 90d, 12w, 6mo, 1y or 30min", text);
  return count * std::ranges::find_if(k_units, fits)->second;
}

int run(Context& context) {
  const Instant age =
      about("--older-than", [&, text = context.arguments().required("--older-than")] { return parse_age(text); });
  if (const std::string place = context.database();
      context.arguments().has("--database") && !is_postgres_url(place) && !is_file(place))
    throw Error("{}: there is no store here", place);
  const PruneCounts counts = context.service().admin.prune(now() - age, context.dry_run());
  say(fmt::format("{} {} of {}. What was learned from them stays.", context.dry_run() ? "Would drop" : "Dropped",
                  counted(counts.sessions, "session"), counted(counts.builds, "build")));
  if (!counts.not_shrunk.empty())
    warn("the file keeps its size, and new results will use the space: " + counts.not_shrunk);
  return 0;
}

}  // namespace

Command prune_command() {
  return {.name = "prune",
          .help = "Drop the results, output and rankings of old builds, and keep what was learned",
          .options = {{"--older-than", "AGE", "Such as 90d, 12w, 6mo or 1y (required)"},
                      database_option(),
                      {"--workspace", "ORG/NAME", "The workspace in that database (local/default)"}},
          .run = run};
}

}  // namespace smart_tests
