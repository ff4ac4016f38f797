#include "server/notifier.h"

#include <algorithm>
#include <condition_variable>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "client/http_client.h"
#include "health/failure_groups.h"
#include "server/log.h"
#include "service/databases.h"
#include "service/notices.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_groups = 5;

// Slack reads <!channel> and <url|title> even inside code.
std::string as_code(std::string_view text) {
  const std::string plain = replace_all(printable(text.substr(0, 300)), "`", "'");
  return "`" + replace_all(replace_all(replace_all(plain, "&", "&amp;"), "<", "&lt;"), ">", "&gt;") + "`";
}

std::string message_of(const Notice& notice) {
  const Session& session = notice.session;
  std::vector<JudgedCase> failures;
  std::ranges::copy_if(notice.verdict.failures, std::back_inserter(failures),
                       [](const JudgedCase& each) { return !each.quarantined; });
  const Verdict& verdict = notice.verdict;
  std::string text =
      fmt::format("Suite {} {} in build {}{}", as_code(session.suite),
                  verdict.state() == VerdictState::failed ? "failed" : "is incomplete", as_code(session.build.name),
                  session.build.branch.empty() ? "" : " of " + as_code(session.build.branch));
  if (!failures.empty()) text += fmt::format(": {} of {}", failures.size(), counted(verdict.counts.cases, "case"));
  // The first reason is the failures, if there are any.
  for (const auto& reason : verdict.reasons() | std::views::drop(failures.empty() ? 0 : 1))
    text += "\n• " + as_code(reason);
  auto groups = group_failures(failures);
  groups.resize(std::min(groups.size(), k_most_groups));
  for (const auto& [message, cases] : groups)
    text += fmt::format("\n• {}{}: {}", as_code(runner_spelling(cases.front()->path)),
                        cases.size() > 1 ? fmt::format(" and {} more", cases.size() - 1) : "", as_code(message));
  if (!notice.dashboard_url.empty()) text += fmt::format("\n{}/sessions/{}", notice.dashboard_url, session.id);
  return json_text({{"text", text}});
}

void send_due(Database& database) {
  for (const RowId workspace : workspaces_with_due_notices(database)) {
    StoreService service({.database = database, .workspace = workspace, .has_learner = true});
    for (const auto& notice : service.in(Access::write, claim_notices)) {
      const HttpAnswer answer = HttpClient(true).post({.url = notice.webhook,
                                                       .headers = {"Content-Type: application/json"},
                                                       .body = message_of(notice),
                                                       .patience = 10});
      const bool sent = answer.status / 100 == 2;
      log_event(sent ? "info" : "error", sent ? "webhook called" : "webhook failed",
                {{"session", notice.session.id}, {"status", answer.status}});
      if (sent) service.in(Access::write, [&](Store store) { settle_notice(store, notice.session.id); });
    }
  }
}

}  // namespace

std::jthread start_notifier(const std::string& database) {
  return std::jthread([database](const std::stop_token& stop) {
    std::unique_ptr<Database> connection;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    for (bool failing = false;
         !never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); });) {
      try {
        if (!connection) connection = open_database(database);
        send_due(*connection);
        failing = false;
      } catch (const std::exception& error) {
        if (!std::exchange(failing, true)) log_event("error", "webhooks failed", {{"error", error.what()}});
      }
    }
  });
}

}  // namespace smart_tests
