#pragma once

// The calls that record commits, builds, sessions and results, and that look them up again.

#include <optional>
#include <span>

#include "domain/session_record.h"
#include "service/calls/call.h"

namespace smart_tests {

// The suite of a session for which a 1.x command line names none.
constexpr const char* k_unnamed_suite = "default";

struct NewSession {
  // Only the name of the session's build is read, and an empty name means that there is no build. If its change has no
  // description, the change is worked out from the recorded commits.
  Session session;
  std::optional<Instant> timestamp;  // When the session started, if that is not now.
};
DESCRIBE_FIELDS(NewSession, session, timestamp);

// The tests that a session's results should match. Both lists are sorted.
struct CandidateList {
  // The candidates of the session's subsets, or of the suite's latest plan if it has none.
  std::vector<TestPath> paths;
  std::vector<TestPath> handed;  // The candidates that the session's runners were given.
  bool own = false;              // Whether `paths` comes from the session's own subsets.
};
DESCRIBE_FIELDS(CandidateList, paths, handed, own);

struct Upload {
  SessionName session;
  std::optional<PublicId> subset;  // Identifies the session by one of its subsets, if `session` has no id.

  std::string runner;
  std::size_t depth = 0;  // The number of components in the runner's test paths; 0 if that is not fixed.
  std::size_t events_per_request = 1000;
  bool retry_follows = false;  // The failed tests are about to be retried, so these failures are not final.
  std::vector<Report> reports;
};
DESCRIBE_FIELDS(Upload, session, runner, subset, depth, retry_follows, reports);

struct UploadReceipt {
  std::vector<std::string> repeated_reports;  // The reports that were recorded before, and are not counted again.
};
DESCRIBE_FIELDS(UploadReceipt, repeated_reports);

struct RecordingCalls {
  // Returns the hashes that are not recorded yet.
  ServiceCall<std::vector<std::string>(std::span<const std::string> hashes)> missing_commits{"missing-commits"};
  // Returns how many of the commits were new.
  ServiceCall<std::size_t(std::span<const Commit>)> record_commits{"commits", Scope::write, Timeout::slow};

  ServiceCall<void(const Build&)> record_build{"builds", Scope::write};
  ServiceCall<Build(const std::string& name)> find_build{"find-build"};
  ServiceCall<void(const std::string& alias, const std::string& build)> set_alias{"alias", Scope::write};
  // `*` in the pattern stands for any text.
  ServiceCall<std::vector<Alias>(const std::string& pattern)> aliases{"find-aliases"};

  ServiceCall<SessionName(const NewSession&)> record_session{"test_sessions", Scope::write};
  // The session comes without the relevance of its change, which only the ranking needs.
  ServiceCall<Session(const SessionName&)> find_session{"find-session"};

  ServiceCall<SessionName(const std::string& build, const std::string& name)> find_named_session{"find-named-session"};
  // With `only_handed` the result leaves out `paths`, which is long and of no use to a worker that has one bin of many.
  ServiceCall<CandidateList(const SessionName&, bool only_handed)> candidates_of{"candidates", Scope::read,
                                                                                 Timeout::slow};
  ServiceCall<UploadReceipt(Upload)> record_tests{"events", Scope::write, Timeout::bulk};
  ServiceCall<void(const SessionName&, std::span<const Attachment>)> record_attachments{"attachments", Scope::write,
                                                                                        Timeout::bulk};
};
DESCRIBE_FIELDS(RecordingCalls, missing_commits, record_commits, record_build, find_build, set_alias, aliases,
                record_session, find_session, candidates_of, record_tests, record_attachments, find_named_session);

}  // namespace smart_tests
