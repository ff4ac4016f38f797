#pragma once

// Builds the requests of the CloudBees Smart Tests protocol that correspond to each use case.

#include <span>
#include <string>
#include <vector>

#include "service/service.h"

namespace smart_tests {

// What `record session --dry-run` prints in place of an id. As an id it is 0.
constexpr std::string_view k_dry_run_session = "dry-run-session";

struct WireRequest {
  std::string method;
  std::string route;  // Below /intake/organizations/{organization}/workspaces/{workspace}.
  std::string body;   // JSON, or empty.
  bool gzip = false;
};

using WireRequests = std::vector<WireRequest>;

WireRequests verification_requests();
WireRequests commit_requests(std::span<const Commit> commits);
WireRequests build_requests(const Build& build);
WireRequests session_requests(const NewSession& request);
WireRequests session_lookup_requests(const SessionName& name);
WireRequests subset_requests(const SubsetRequest& request);
WireRequests slice_requests(PublicId subset, const Split& split);
WireRequests model_requests();
WireRequests alias_requests(const std::string& alias, const std::string& build);
WireRequests attachment_requests(const SessionName& name, std::span<const Attachment> attachments);
WireRequests stats_requests(const StatsQuestion& question);
WireRequests events_lookup_requests(PublicId session);
WireRequests subset_lookup_requests(PublicId subset);

// `now` is the time of events whose report gives none.
WireRequests event_requests(const Upload& upload, Instant now);

}  // namespace smart_tests
