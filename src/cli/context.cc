#include "cli/context.h"

#include <array>

#include "base/sorted.h"
#include "base/text.h"
#include "service/embedded_service.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {

Context::Context(const Arguments& arguments) : arguments_(arguments) {
  if (!environment("SMART_TESTS_BASE_URL").empty()) {
    throw Error(
        "SMART_TESTS_BASE_URL is set, but this version cannot talk to a server: unset it to use the embedded store");
  }
  for (const char* token : {"SMART_TESTS_TOKEN", "LAUNCHABLE_TOKEN"}) {
    if (!environment(token).empty()) {
      warn(fmt::format(
          "{} is set but SMART_TESTS_BASE_URL is not, so no server is used: data stays in this machine's store",
          token));
    }
  }
}

const Workspace& Context::workspace() {
  return workspace_ ? *workspace_ : workspace_.emplace(find_workspace());
}

const CiContext& Context::ci() {
  return ci_ ? *ci_ : ci_.emplace(detect_ci());
}

const Settings& Context::settings() {
  return settings_ ? *settings_ : settings_.emplace(load_settings(workspace().root));
}

Service& Context::service() {
  if (!service_) {
    const std::string& home = workspace().home;
    service_ = open_embedded_service(dry_run() && !is_file(store_file(home)) ? "" : home);
  }
  return *service_;
}

void Context::audit(const std::function<WireRequests()>& requests) const {
  const std::string level = lower(arguments_.value("--log-level").value_or(""));
  if (!dry_run() && !contains(std::array{"audit", "info", "debug"}, level)) return;
  for (const auto& request : requests()) {
    say(fmt::format(
        R"(AUDIT:smart-tests:{}{} /intake/organizations/local/workspaces/default{} headers={{"Content-Type":"application/json"{}}}{}{})",
        dry_run() && request.method != "GET" ? "(DRY RUN) " : "", request.method, request.route,
        request.gzip ? R"(,"Content-Encoding":"gzip")" : "", request.body.empty() ? "" : " body=", request.body));
  }
}

Session Context::find_session(const SessionName& name) {
  audit([&] { return session_lookup_requests(name); });
  if (name.id == 0 && !dry_run()) throw StoreError("no session could be recorded");
  return name.id == 0 ? Session() : service().find_session(name);
}

RangeRules Context::range_rules(const Session& session) {
  const std::string& chosen = settings().default_branch;
  return {.default_branch = chosen.empty() ? ci().default_branch : chosen,
          .full_run_commits = service().full_run_commits(session)};
}

Change Context::with_relevance(ChangeUnderTest found, std::span<const std::string> tests) {
  if (!found.change.known) return std::move(found.change);
  SummaryCache cache(workspace().home + "/source-cache");
  try {
    read_source({.ranges = found.ranges, .edited = found.edited, .tests = tests}, cache, found.change);
  } catch (const Error& error) {
    warn(fmt::format("tests are ranked without their source: {}", error.what()));
  }
  cache.save();
  return std::move(found.change);
}

}  // namespace smart_tests
