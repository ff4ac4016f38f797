#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "execute/context.h"
#include "system/console.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

PublicId id_of(const Arguments& arguments) {
  if (arguments.has("--session")) return session_of(arguments).id;
  return about("--test-session-id", [&] { return parse_positive(arguments.required("--test-session-id")); });
}

int run(Context& context) {
  const PublicId id = id_of(context.arguments());
  context.audit([&] { return events_lookup_requests(id); });
  TableRows rows{{"Test Path", "Duration (sec)", "Status", "Uploaded At"}};
  Json results = Json::array();
  std::map<std::string, std::pair<std::size_t, double>> totals;
  context.service().admin.export_sessions({.session = id, .details = false}, [&](const SessionRecord& record) {
    for (const auto& report : record.reports) {
      for (const auto& result : report.cases) {
        const double seconds = seconds_of(result.duration.value_or(0));
        const std::string status(status_word(result.status));
        rows.push_back({result.path.display(), fmt::format("{:.2f}", seconds), status, format_timestamp(report.time)});
        results.push_back({{"test_path", rows.back()[0]},
                           {"duration_sec", seconds},
                           {"status", status},
                           {"created_at", rows.back()[3]}});
        for (const auto& key : {lower(status), std::string("total")})
          totals[key] = {totals[key].first + 1, totals[key].second + (seconds / 60)};
      }
    }
  });
  TableRows sums{{"Summary", "Report Count", "Total Duration (min)"}};
  Json summary;
  for (const char* key : {"total", "success", "failure", "skip"}) {
    const auto [count, minutes] = totals[key];
    sums.push_back({key, std::to_string(count), fmt::format("{:.2f}", minutes)});
    summary[key] = {{"report_count", count}, {"duration_min", std::round(minutes * 100) / 100}};
  }
  if (context.arguments().has("--json")) {
    print(
        json_text({{"summary", std::move(summary)}, {"results", std::move(results)}, {"test_session_app_url", nullptr}},
                  2) +
        "\n");
  } else {
    print(markdown_table(std::move(rows)) + "\n" + markdown_table(std::move(sums)));
  }
  return 0;
}

}  // namespace

Command inspect_tests_command() {
  return {.name = "tests",
          .help = "Show the results that a session has",
          .options = {{"--test-session-id", "ID", "The number at the end of the session's name"},
                      {"--session", "SESSION", "Or the whole name, or @FILE"},
                      {"--json", "", "Print JSON in place of tables"}},
          .run = run};
}

}  // namespace smart_tests
