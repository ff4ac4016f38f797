#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "execute/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

Json entries_of(const Plan& plan, const Ranks& ranks) {
  Json entries = Json::array();
  for (const Rank rank : ranks) {
    const RankedTest& test = plan.tests[rank];
    entries.push_back({{"test_path", test.path.display()},
                       {"estimated_duration_sec", std::round(seconds_of(test.expected) * 100) / 100},
                       {"density", std::round(static_cast<double>(test.probability) * 1e6) / 1e6},
                       {"is_new", test.is_new},
                       {"rank", rank + 1},
                       {"relevance", std::round(static_cast<double>(test.relevance) * 1e3) / 1e3},
                       {"reason", test.reason.value()}});
  }
  return entries;
}

void add_rows(const Plan& plan, const Ranks& ranks, const char* mark, TableRows& rows) {
  for (const Rank rank : ranks) {
    const RankedTest& test = plan.tests[rank];
    rows.push_back({std::to_string(rank + 1), test.path.display(), mark,
                    fmt::format("{:.2f}", seconds_of(test.expected)), test.reason.value()});
  }
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const auto id = arguments.parsed("--subset-id", parse_subset_id);
  if (!id) throw Error("--subset-id is required");
  context.audit([&] { return subset_lookup_requests(*id); });
  const Subset subset = context.service().selection.find_subset(*id, AnswerDetail::whole_plan).subset;
  const Plan& plan = *subset.plan;
  Ranks inside = subset.bin && !subset.policy.observation ? subset.handed : subset.selection.chosen.list();
  Ranks outside = plan.all_but(inside);
  if (arguments.has("--new-tests-only")) {
    for (Ranks* ranks : {&inside, &outside}) std::erase_if(*ranks, [&](Rank rank) { return !plan.tests[rank].is_new; });
  }
  if (arguments.has("--json")) {
    print(json_text({{"subset", entries_of(plan, inside)}, {"rest", entries_of(plan, outside)}}, 2) + "\n");
    return 0;
  }
  TableRows rows{{"Order", "Test Path", "In Subset", "Estimated duration (sec)", "Reason"}};
  add_rows(plan, inside, "✔", rows);
  add_rows(plan, outside, "", rows);
  print(markdown_table(std::move(rows)));
  return 0;
}

}  // namespace

Command inspect_subset_command() {
  return {.name = "subset",
          .help = "Show every test's rank, expected time and reason",
          .options = {{"--subset-id", "ID", "From the summary of `subset` (required)"},
                      {"--json", "", "Print JSON in place of a table"},
                      {"--new-tests-only", "", "Show only tests that have no recorded result"}},
          .run = run};
}

}  // namespace smart_tests
