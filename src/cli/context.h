#pragma once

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
  // For a checkout that Git cannot read. The current folder stands for it, with a store in `home` if none is named.
  void do_without_git(const std::string& home);
  // It knows the secrets of the environment as it was when the command started.
  [[nodiscard]] const SecretMasker& secret_masker() const { return masker_; }
  const CiContext& ci();
  const Settings& settings();
  Service& service();

  // It talks to a server: SMART_TESTS_BASE_URL is set, and no --database is given.
  [[nodiscard]] bool is_client() const { return !url_.empty(); }
  [[nodiscard]] const std::string& key() const { return key_; }
  // Both are empty without a server.
  [[nodiscard]] std::string dashboard_url() const;
  [[nodiscard]] std::string link_to(PublicId session) const;
  // --database, SMART_TESTS_DATABASE, or the embedded store's file.
  std::string database();

  // "Recorded", or what happened in place of that.
  std::string_view recorded();

  // Shows the requests under --dry-run and --log-level audit.
  void audit(const std::function<WireRequests()>& requests) const;

  // A dry run's own session is known to no store, and comes back blank.
  Session find_session(const SessionName& name);

  // The same for recording, which goes on through an outage with a blank one.
  Session find_session_to_record(const SessionName& name);

  RangeRules range_rules(const Session& session);

  // The change with the relevance of its tests. `tests` are sorted files that are tests though not named so.
  // If Git cannot give the source, that is said, and the change goes without.
  Change with_relevance(ChangeUnderTest found, std::span<const std::string> tests);

 private:
  SecretMasker masker_;
  [[nodiscard]] bool auditing() const;

  const Arguments& arguments_;
  std::string url_;
  std::string key_;
  std::optional<Workspace> workspace_;
  std::optional<CiContext> ci_;
  std::optional<Settings> settings_;
  std::unique_ptr<Service> service_;
};

OptionSpec database_option();

}  // namespace smart_tests
