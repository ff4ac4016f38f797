#include "execute/context.h"

#include <re2/re2.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/default_branch.h"
#include "client/remote_service.h"
#include "service/databases.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {

Context::Context(const Arguments& arguments) : arguments_(arguments) {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name = before_first(*variable, "=");
    masker_.consider(name, environment(std::string(name).c_str()));
  }
  if (arguments.has("--database") || arguments.command.front() == "serve") return;
  url_ = trim(environment("SMART_TESTS_BASE_URL"));
  const char* variable = environment("SMART_TESTS_TOKEN").empty() ? "LAUNCHABLE_TOKEN" : "SMART_TESTS_TOKEN";
  key_ = trim(environment(variable));
  if (url_.empty() && !key_.empty())
    warn(fmt::format(
        "{} is set but SMART_TESTS_BASE_URL is not, so no server is used: data stays in this machine's store",
        variable));
}

const Workspace& Context::workspace() {
  return workspace_ ? *workspace_ : workspace_.emplace(find_workspace());
}

void Context::do_without_git(const std::string& home) {
  const std::string chosen = environment("SMART_TESTS_HOME");
  workspace_ = {.root = std::filesystem::current_path(),
                .home = chosen.empty() ? home : std::filesystem::absolute(chosen).string()};
}

void Context::rehearse_with(Settings settings) {
  settings_ = std::move(settings);
  // Outside CI, a build would be taken to be whatever is checked out.
  ci_ = {.in_ci = true};
}

const CiContext& Context::ci() {
  return ci_ ? *ci_ : ci_.emplace(detect_ci());
}

const Settings& Context::settings() {
  return settings_ ? *settings_ : settings_.emplace(load_settings(workspace().root));
}

std::string Context::database() {
  const std::string given = arguments_.value("--database").value_or(environment("SMART_TESTS_DATABASE"));
  return given.empty() ? store_file(workspace().home) : given;
}

std::string Context::dashboard_url() const {
  static const RE2 k_not_for_sharing("(://)[^/]*@|/+$");
  std::string url = url_;
  RE2::GlobalReplace(&url, k_not_for_sharing, R"(\1)");
  return url;
}

std::string Context::link_to(PublicId session) const {
  return is_client() && session != 0 ? fmt::format("{}/sessions/{}", dashboard_url(), session) : "";
}

std::string Context::link_to_build(const std::string& name) const {
  return is_client() ? fmt::format("{}/builds/{}", dashboard_url(), percent_encoded(name)) : "";
}

Service& Context::service() {
  if (!service_) service_ = open_service(!dry_run());
  return *service_;
}

std::unique_ptr<Service> Context::open_service(bool sends_outbox) {
  if (is_client()) {
    const bool trusting =
        arguments_.has("--skip-cert-verification") || environment_flag("SMART_TESTS_SKIP_CERT_VERIFICATION");
    return open_remote_service({.url = url_,
                                .key = key_,
                                .home = workspace().home,
                                .verify_certificates = !trusting,
                                .may_write = sends_outbox,
                                .audit = [this](const std::string& request) {
                                  if (auditing()) say("AUDIT:smart-tests:sent as " + request);
                                }});
  }
  const std::string place = database();
  const bool absent = dry_run() && !is_postgres_url(place) && !is_file(place);
  return open_workspace(absent ? ":memory:" : place,
                        arguments_.value("--workspace").value_or(k_embedded_workspace_name),
                        arguments_.command.front() == "import" && !dry_run() ? IfMissing::create : IfMissing::refuse);
}

std::string_view Context::recorded() {
  if (dry_run()) return "Would record";
  if (!service().is_offline()) return "Recorded";
  return key_.empty() ? "Did not record" : "Kept for later";
}

bool Context::auditing() const {
  return dry_run() ||
         contains(std::array{"audit", "info", "debug"}, lower(arguments_.value("--log-level").value_or("")));
}

void Context::audit(const std::function<WireRequests()>& requests) const {
  if (!auditing()) return;
  const std::string name = (is_client() ? workspace_of_key(key_) : std::nullopt).value_or(k_embedded_workspace_name);
  for (const auto& request : requests()) {
    say(fmt::format(
        R"(AUDIT:smart-tests:{}{} /intake/organizations/{}/workspaces/{}{} headers={{"Content-Type":"application/json"{}}}{}{})",
        dry_run() && request.method != "GET" ? "(DRY RUN) " : "", request.method, before_first(name, "/"),
        after_last(name, "/"), request.route, request.gzip ? R"(,"Content-Encoding":"gzip")" : "",
        request.body.empty() ? "" : " body=", request.body));
  }
}

Session Context::find_session(const SessionName& name) {
  audit([&] { return session_lookup_requests(name); });
  if (name.id == 0 && !dry_run()) throw StoreError("no session could be recorded");
  return name.id == 0 ? Session() : service().recording.find_session(name);
}

Session Context::find_session_to_record(const SessionName& name) {
  try {
    return find_session(name);
  } catch (const Outage&) {
    return {};
  }
}

const std::optional<PackedTraces>& Context::traces(const SessionName& session) {
  try {
    if (!std::exchange(has_asked_for_traces_, true)) traces_ = service().selection.traces(session);
  } catch (const Error&) {
    traces_.reset();
  }
  return traces_;
}

RangeRules Context::range_rules(const Session& session) {
  return {.default_branch = configured_default_branch(settings(), ci()),
          .full_run_commits = service().selection.full_run_commits(session)};
}

OptionSpec database_option() {
  return {"--database", "PLACE",
          "An SQLite file or a postgresql:// URL (SMART_TESTS_DATABASE, else the embedded store)"};
}

}  // namespace smart_tests
