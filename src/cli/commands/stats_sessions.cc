#include "cli/command.h"
#include "cli/values.h"
#include "execute/context.h"
#include "system/console.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  StatsQuestion question{.days = arguments.parsed("--days", parse_positive).value_or(7)};
  for (const auto& [key, value] : pairs_of(arguments, "--flavor")) question.flavors[key] = value;
  context.audit([&] { return stats_requests(question); });
  print(stats_json(question, context.service().health.session_stats(question)) + "\n");
  return 0;
}

}  // namespace

Command stats_sessions_command() {
  return {.name = "test-sessions",
          .help = "Count recent sessions, and give their mean test time",
          .options = {{"--days", "DAYS", "How far back (7)"},
                      {"--flavor", "KEY=VALUE", "Only sessions with this flavor; repeatable"}},
          .run = run};
}

}  // namespace smart_tests
