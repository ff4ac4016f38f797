#pragma once

// What every command is given: its arguments, the checkout, the settings, the CI system and the service.

#include <functional>
#include <memory>
#include <optional>

#include "base/arguments.h"
#include "checkout/change_base.h"
#include "checkout/change_under_test.h"
#include "checkout/ci.h"
#include "checkout/settings.h"
#include "checkout/workspace.h"
#include "reports/secrets.h"
#include "service/service.h"
#include "wire/requests.h"

namespace smart_tests {

// A command's surroundings. Each part is made when it is first asked for.
class Context {
 public:
  explicit Context(const Arguments& arguments);

  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  [[nodiscard]] bool dry_run() const { return arguments_.has("--dry-run"); }

  const Workspace& workspace();
  // Carries on when Git cannot read the checkout. The current folder becomes the root, and the store goes in `home`
  // unless SMART_TESTS_HOME is set.
  void do_without_git(const std::string& home);
  // Makes this the context of a rehearsal, in a checkout of old code. The CI system says nothing about that code, and
  // these settings stand in for its own.
  void rehearse_with(Settings settings);
  // The masker knows the secrets that were in the environment when the command started.
  [[nodiscard]] const SecretMasker& secret_masker() const { return masker_; }
  const CiContext& ci();
  const Settings& settings();
  Service& service();
  // Another connection, for a thread of its own. It leaves the outbox alone.
  std::unique_ptr<Service> second_service() { return open_service(false); }

  // Whether the command talks to a server, as it does if SMART_TESTS_BASE_URL is set and no --database is given.
  [[nodiscard]] bool is_client() const { return !url_.empty(); }
  [[nodiscard]] const std::string& key() const { return key_; }
  // These three return "" if there is no server.
  [[nodiscard]] std::string dashboard_url() const;
  [[nodiscard]] std::string link_to(PublicId session) const;
  [[nodiscard]] std::string link_to_build(const std::string& name) const;
  // Returns the database to use: --database, or else SMART_TESTS_DATABASE, or else the embedded store's file.
  std::string database();

  // Returns the verb for a message about recording: "Recorded", or another for a dry run or an unreachable server.
  std::string_view recorded();

  // Shows the requests under --dry-run and --log-level audit.
  void audit(const std::function<WireRequests()>& requests) const;

  // Looks up a session. No store knows the session that a dry run has made up, so that one comes back blank.
  Session find_session(const SessionName& name);

  // Like `find_session`, but returns a blank session in an outage, so that recording can go on.
  Session find_session_to_record(const SessionName& name);

  RangeRules range_rules(const Session& session);

  // The best traces for the command's session. There are none if the store cannot give them, as an older server cannot.
  const std::optional<PackedTraces>& traces(const SessionName& session);

 private:
  SecretMasker masker_;
  [[nodiscard]] bool auditing() const;
  std::unique_ptr<Service> open_service(bool sends_outbox);

  const Arguments& arguments_;
  std::string url_;
  std::string key_;
  std::optional<Workspace> workspace_;
  std::optional<CiContext> ci_;
  std::optional<Settings> settings_;
  std::unique_ptr<Service> service_;
  bool has_asked_for_traces_ = false;
  std::optional<PackedTraces> traces_;
};

OptionSpec database_option();

}  // namespace smart_tests
