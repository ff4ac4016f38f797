#pragma once

// The calls that look after a workspace as a whole: its tokens, its settings, and moving or dropping its data.

#include <optional>

#include "domain/session_record.h"
#include "domain/workspace_settings.h"
#include "service/calls/call.h"

namespace smart_tests {

struct WorkspaceInfo {
  std::string organization;
  std::string workspace;
};
DESCRIBE_FIELDS(WorkspaceInfo, organization, workspace);

struct ExportFilter {
  std::optional<std::string> build;
  std::optional<std::string> suite;
  std::optional<PublicId> session;
  std::optional<std::size_t> latest_builds;
  bool details = true;  // Whether to include commits, captured output, attachments, and the reasons in plans.
};
DESCRIBE_FIELDS(ExportFilter, build, suite, session, latest_builds, details);

struct ImportCounts {
  std::size_t sessions = 0;
  std::size_t new_sessions = 0;
  std::size_t new_results = 0;
  std::size_t pruned_sessions = 0;  // Sessions that were skipped because this store has pruned them.
};
DESCRIBE_FIELDS(ImportCounts, sessions, new_sessions, new_results, pruned_sessions);

struct PruneCounts {
  std::size_t builds = 0;
  std::size_t sessions = 0;
  std::string not_shrunk;  // The error, if the file could not be shrunk afterwards.
};
DESCRIBE_FIELDS(PruneCounts, builds, sessions);

struct AdminCalls {
  // Checks that the token is good and that the store works.
  ServiceCall<WorkspaceInfo()> verify{"verify"};

  // Returns the new token's key, which cannot be retrieved later.
  ServiceCall<std::string(Scope, const std::string& label)> create_token{"create-token", Scope::admin};
  ServiceCall<std::vector<TokenInfo>()> tokens{"tokens", Scope::admin};
  ServiceCall<void(const std::string& id)> revoke_token{"revoke-token", Scope::admin};

  ServiceCall<WorkspaceSettings()> settings{"settings", Scope::admin};
  ServiceCall<void(const WorkspaceSettings&)> configure{"configure", Scope::admin};
  ServiceCall<PruneCounts(Instant before, bool dry_run)> prune{"prune", Scope::admin, Timeout::bulk};

  // These two calls carry history files and not JSON, so DESCRIBE_FIELDS omits them, and they have routes of their own.
  ServiceCall<void(const ExportFilter&, const RecordSink&)> export_sessions{"export", Scope::read, Timeout::bulk};
  ServiceCall<ImportCounts(const RecordSource&)> import_sessions{"import", Scope::write, Timeout::bulk};
};
DESCRIBE_FIELDS(AdminCalls, verify, create_token, tokens, revoke_token, settings, configure, prune);

}  // namespace smart_tests
