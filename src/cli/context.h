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
#include "service/service.h"
#include "wire/requests.h"

namespace smart_tests {

// A command's surroundings. Each part is made when it is first asked for.
class Context {
 public:
  // Throws Error if the environment asks for a server.
  explicit Context(const Arguments& arguments);

  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  [[nodiscard]] bool dry_run() const { return arguments_.has("--dry-run"); }

  const Workspace& workspace();
  const CiContext& ci();
  const Settings& settings();
  Service& service();

  // Shows the requests under --dry-run and --log-level audit.
  void audit(const std::function<WireRequests()>& requests) const;

  // A dry run's own session is known to no store, and comes back blank.
  Session find_session(const SessionName& name);

  RangeRules range_rules(const Session& session);

  // The change with the relevance of its tests. `tests` are sorted files that are tests though not named so.
  // If Git cannot give the source, that is said, and the change goes without.
  Change with_relevance(ChangeUnderTest found, std::span<const std::string> tests);

 private:
  const Arguments& arguments_;
  std::optional<Workspace> workspace_;
  std::optional<CiContext> ci_;
  std::optional<Settings> settings_;
  std::unique_ptr<Service> service_;
};

}  // namespace smart_tests
