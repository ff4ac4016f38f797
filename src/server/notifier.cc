#include "server/notifier.h"

#include <algorithm>
#include <condition_variable>
#include <map>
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

constexpr std::size_t k_max_failure_groups = 5;

// This thread serves every workspace, so it leaves a busy one for its next round.
constexpr std::chrono::milliseconds k_lock_wait(250);

// Slack acts on <!channel> and <url|title> even inside a code span, so a test's text is escaped as well as quoted.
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
  // If tests failed, the verdict's first reason only counts them, which the first line has done already.
  for (const auto& reason : verdict.reasons() | std::views::drop(failures.empty() ? 0 : 1))
    text += "\n• " + as_code(reason);
  auto groups = group_failures(failures);
  groups.resize(std::min(groups.size(), k_max_failure_groups));
  for (const auto& [message, cases] : groups)
    text += fmt::format("\n• {}{}: {}", as_code(runner_spelling(cases.front()->path)),
                        cases.size() > 1 ? fmt::format(" and {} more", cases.size() - 1) : "", as_code(message));
  if (!notice.dashboard_url.empty()) text += fmt::format("\n{}/sessions/{}", notice.dashboard_url, session.id);
  return json_text({{"text", text}});
}

bool call_webhook(const Notice& notice) {
  const HttpAnswer answer = HttpClient(true).send({.url = notice.webhook,
                                                   .headers = {"Content-Type: application/json"},
                                                   .body = message_of(notice),
                                                   .timeout_seconds = 10});
  const bool sent = answer.status / 100 == 2;
  log_event(sent ? "info" : "error", sent ? "webhook called" : "webhook failed",
            {{"session", notice.session.id}, {"status", answer.status}});
  return sent;
}

// The sessions whose notices have been sent but not yet marked so, by workspace. They are remembered while their
// workspace is busy, because an unmarked notice would be sent again.
using SentNotices = std::map<RowId, std::vector<PublicId>>;

void send_due(Database& database, SentNotices& unmarked) {
  for (const RowId workspace : workspaces_with_due_notices(database)) unmarked.try_emplace(workspace);
  for (auto& [workspace, sessions] : unmarked) {
    StoreService service({.database = database, .workspace = workspace, .has_learner = true});
    const auto mark_sent = [&] {
      for (; !sessions.empty(); sessions.pop_back())
        service.in(Access::write, [&](Store store) { confirm_notice_sent(store, sessions.back()); });
    };
    try {
      mark_sent();
      for (const auto& notice : service.in(Access::write, claim_notices)) {
        if (call_webhook(notice)) sessions.push_back(notice.session.id);
      }
      mark_sent();
    } catch (const WorkspaceBusy&) {
      continue;
    }
  }
  std::erase_if(unmarked, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace

std::jthread start_notifier(const std::string& database) {
  return std::jthread([database](const std::stop_token& stop) {
    std::unique_ptr<Database> connection;
    SentNotices unmarked;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    for (bool failing = false;
         !timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); });) {
      try {
        if (!connection) connection = open_database(database, [](RowId /*workspace*/) { return k_lock_wait; });
        send_due(*connection, unmarked);
        failing = false;
      } catch (const std::exception& error) {
        if (!std::exchange(failing, true)) log_event("error", "webhooks failed", {{"error", error.what()}});
      }
    }
  });
}

}  // namespace smart_tests
