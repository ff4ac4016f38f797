#pragma once

// The calls that rank and select tests, and those that supply what a selection is made from.

#include <optional>

#include "domain/rules.h"
#include "domain/session_record.h"
#include "domain/source_map.h"
#include "select/answer.h"
#include "select/steering.h"
#include "service/calls/call.h"

namespace smart_tests {

enum class CandidateSource : std::uint8_t { given, previous_sessions, guess };

struct SubsetRequest {
  SessionName session;
  std::string runner;
  CiJob job;
  Policy policy;
  Rules rules;
  std::optional<Split> split;
  Steering steering;
  bool id_only = false;  // Workers will ask again with the id, so nothing is handed out.
  AnswerDetail wanted = AnswerDetail::whole_plan;

  // A request names either a snapshot or the fields after it. With a snapshot, `candidates` is the worker's own list,
  // if it has one.
  std::optional<PublicId> snapshot;
  CandidateSource source = CandidateSource::given;
  std::vector<TestPath> candidates;
  std::vector<TestPath> unloadable;  // The candidates that the runner failed to list.
  std::vector<Dependency> dependencies;
  bool listed_by_runner = false;
  std::optional<Change> change;  // The change as the checkout shows it now. Without it, the session's change is used.
  std::string use_case;
  std::string since;
  std::string working_tree;             // Names the checkout's state, where that is not what the build recorded.
  std::optional<SourceMap> source_map;  // The strategies need it.
  std::optional<Impact> impact;
};
DESCRIBE_FIELDS(SubsetRequest, session, runner, policy, rules, split, steering, id_only, wanted, snapshot, source,
                candidates, unloadable, dependencies, listed_by_runner, job, change, use_case, since, working_tree,
                source_map, impact);

// A digest of the request's candidates and dependencies. The candidates must be sorted.
std::string digest_of_list(const SubsetRequest& request);

struct SubsetDetails {
  Subset subset;
  Session session;
};
DESCRIBE_FIELDS(SubsetDetails, subset, session);

constexpr const char* k_no_group = "nogroup";

// The candidates of a subset that were last recorded with one --group.
struct GroupPart {
  std::string name;
  std::vector<TestPath> selected;
  std::vector<TestPath> rest;
};
DESCRIBE_FIELDS(GroupPart, name, selected, rest);

struct SelectionCalls {
  // The commits of the latest full runs of the session's suite and flavors, but not those of its own build. Sorted.
  ServiceCall<std::vector<std::string>(const Session&)> full_run_commits{"full-run-commits", Scope::read,
                                                                         Timeout::slow};
  // The tests that earlier sessions ran, rolled up to paths of `depth` components. 0 means the granularity that the
  // suite used last.
  ServiceCall<std::vector<TestPath>(const SessionName&, std::size_t depth)> previous_tests{"previous-tests",
                                                                                           Scope::read, Timeout::slow};

  ServiceCall<SubsetAnswer(const SubsetRequest&)> subset{"subset", Scope::write, Timeout::slow};
  // Like `subset`, but the request has the digest of its candidates in place of the list. It returns nothing unless a
  // plan of that list is frozen for workers. A client tries this first, so that only one worker has to send the list.
  ServiceCall<std::optional<SubsetAnswer>(const SubsetRequest&, const std::string& digest)> subset_of_known_list{
      "subset-of-known-list", Scope::write, Timeout::slow};
  // Returns one bin of an earlier subset, under that subset's goal.
  ServiceCall<SubsetAnswer(PublicId subset, const Split&, AnswerDetail)> split_subset{"slice", Scope::write};
  ServiceCall<std::vector<GroupPart>(PublicId subset)> split_by_groups{"split-by-groups", Scope::read, Timeout::slow};
  // The tests have their reasons only if the whole plan is asked for.
  ServiceCall<SubsetDetails(PublicId subset, AnswerDetail)> find_subset{"find-subset", Scope::read, Timeout::slow};

  // A worker joins a queue through `subset`.
  ServiceCall<QueueAnswer(const QueueRequest&)> take_batch{"take-batch", Scope::write, Timeout::slow};
  // Returns false once the queue has been stopped.
  ServiceCall<bool(const std::string& queue, std::uint32_t worker)> renew_lease{"renew-lease", Scope::write};

  // The map comes without its files.
  ServiceCall<std::optional<SourceMap>(const std::string& suite)> stored_source_map{"find-source-map"};
  ServiceCall<void(const std::string& suite, const SourceMap&)> record_source_map{"source-map", Scope::write,
                                                                                  Timeout::slow};
  // What a driver has noted in an earlier `run` of this command, or "". Only the driver knows the notes' format.
  ServiceCall<std::string(const std::string& suite, const std::string& command)> driver_notes{"find-driver-notes"};
  ServiceCall<void(const std::string& suite, const std::string& command, const std::string& notes)> record_driver_notes{
      "driver-notes", Scope::write};
  // The best traces for the session's suite, flavors and branch. The call merges those of several workers.
  ServiceCall<std::optional<PackedTraces>(const SessionName&)> traces{"find-traces", Scope::write, Timeout::slow};
  ServiceCall<void(const SessionName&, const PackedTraces&)> record_traces{"traces", Scope::write, Timeout::bulk};
  // Oldest first.
  ServiceCall<std::vector<Calibration>(const std::string& suite)> calibrations{"find-calibrations"};
  // It replaces what has been recorded of the same calibration so far.
  ServiceCall<void(const Calibration&)> record_calibration{"calibration", Scope::write};
  ServiceCall<std::optional<RehearsalReport>(const std::string& suite, const Rules&)> rehearsal_report{
      "rehearsal-report", Scope::write, Timeout::slow};
};
DESCRIBE_FIELDS(SelectionCalls, full_run_commits, previous_tests, subset, subset_of_known_list, split_subset,
                find_subset, stored_source_map, record_source_map, driver_notes, record_driver_notes, traces,
                record_traces, calibrations, record_calibration, rehearsal_report, take_batch, renew_lease,
                split_by_groups);

}  // namespace smart_tests
