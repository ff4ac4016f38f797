#include "service/recording.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "service/change_from_commits.h"
#include "service/early_stops.h"
#include "service/lookup.h"
#include "service/notices.h"
#include "service/quarantining.h"
#include "service/report_origins.h"
#include "service/suite_history.h"
#include "store/attachments.h"
#include "store/listings.h"
#include "store/marks.h"
#include "store/reports.h"
#include "system/environment.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

// Now, or just after the latest build if the clock has been set back.
std::int64_t next_position(Store store) {
  return std::max(now(), latest_position(store).value_or(0) + 1);
}

void add_components(Store store, Build& build) {
  const auto aliases = build.components.empty() ? decltype(all_aliases(store))() : all_aliases(store);
  for (auto& component : build.components) {
    const auto alias = std::ranges::find(aliases, component.build, [](const auto& each) { return each.first.name; });
    const Build part =
        load_build(store, alias != aliases.end() ? alias->second : require_build(store, component.build));
    component.build = part.name;
    for (const auto& repository : part.repositories)
      build.repositories.push_back(
          {.name = component.name + "/" + repository.name, .commit = repository.commit, .branch = repository.branch});
  }
}

// Finds a new session's build. While a session waited in an outbox, the build's name may have been given to other code,
// so such a session is matched by its commit.
RowId build_of(Store store, const NewSession& request) {
  const std::string& name = request.session.build.name;
  const auto& own = request.session.build.repositories;
  const bool waited = request.session.id >= k_first_offline_id && !own.empty();
  for (const RowId id : waited ? builds_named(store, name) : std::vector<RowId>()) {
    if (contains(load_build(store, id).commits(), own.front().commit)) return id;
  }
  return require_build(store, name);
}

std::size_t depth_of(const Upload& upload) {
  std::size_t depth = upload.depth;
  if (depth != 0) return depth;
  for (const auto& report : upload.reports) {
    for (const auto& result : report.cases) depth = std::max(depth, result.path.depth());
  }
  return depth;
}

}  // namespace

RowId add_build(Store store, Build build) {
  add_components(store, build);
  const Instant named_at = next_position(store);
  // A build that waited for the server was dated by another clock, which may run ahead.
  if (build.time > now()) build.time = now();
  if (const auto id = build_with_identity(store, build.identity())) {
    Build recorded = load_build(store, *id);
    for (const auto& link : build.links) {
      if (!contains(recorded.links, link)) recorded.links.push_back(link);
    }
    return save_build(store, recorded, named_at);
  }
  build.position = build.time.value_or(named_at);
  while (position_taken(store, build.position)) ++build.position;
  if (!build.time) build.time = now();
  return save_build(store, build, named_at);
}

SessionName add_session(Store store, const NewSession& request) {
  Session session = request.session;
  if (const auto id = session_with_uid(store, session.uid)) {
    Session known = load_session(store, *id).session;
    // The client never heard the id that the session was given, and has gone on with an offline id of its own.
    if (session.id >= k_first_offline_id && known.id < k_first_offline_id) {
      known.id = free_session_id(store, session.id);
      renumber_session(store, *id, known);
    }
    return {.build = known.build.name, .id = known.id};
  }

  const RowId build = session.build.name.empty() ? add_build(store, {.name = std::string(k_nameless_build),
                                                                     .branch = session.build.branch,
                                                                     .token = new_uid(),
                                                                     .time = request.timestamp})
                                                 : build_of(store, request);
  session.id = free_session_id(store, session.id);
  if (session.uid.empty()) session.uid = new_uid();
  session.build = load_build(store, build);
  // The checkout does not have the repositories of components.
  if (session.change.description.empty() || !session.build.components.empty()) {
    const Change recorded = change_from_commits(store, session, "");
    if (recorded.known || session.change.description.empty()) session.change.merge(recorded);
    if (session.change.description.empty()) session.change.description = recorded.description;
  }

  // The order of a build's sessions matters to the verdict, so the clock of a client that was offline has no say in it.
  const Instant after_the_others = latest_session_start(store, build).value_or(0) + 1;
  session.started_at = request.timestamp.value_or(std::max(now(), after_the_others));
  if (request.session.id >= k_first_offline_id)
    session.started_at = std::max(std::min(session.started_at, now()), after_the_others);
  const StoredSession stored = save_session(store, build, std::move(session));
  forget_verdicts(store, stored.id, stored.session.build.name);
  return {.build = stored.session.build.name, .id = stored.session.id};
}

UploadReceipt add_upload(Store store, Upload upload) {
  const StoredSession stored = upload.session.id == 0 && upload.subset
                                   ? load_session(store, require_subset(store, *upload.subset).session)
                                   : require_session(store, upload.session);
  Catalog catalog(store, stored.suite);
  number_uploads(store, stored.id, upload);
  // `run` has applied the quarantine as it knew it, and the verdict must stay the one that it gave. So only other
  // reports have the quarantine applied here.
  const Quarantine quarantine(all_marks(store), stored.session.suite);
  for (auto& report : upload.reports) {
    if (!report.origin.ending) quarantine.apply_to(report);
  }
  mark_early_stops(store, stored, catalog, upload.reports);
  number_tests_of(upload.reports, catalog);
  UploadReceipt receipt;
  for (const auto& report : upload.reports) {
    if (!save_report(store, stored.id, report, catalog)) receipt.repeated_reports.push_back(report.name);
  }
  if (receipt.repeated_reports.size() == upload.reports.size()) return receipt;
  forget_verdicts(store, stored.id, stored.session.build.name);
  count_passes(store, stored.session, upload.reports);
  plan_notice(store, stored, upload);
  SuiteHistory history(store, stored.suite);
  history.forget_from(stored.session.build.position);
  history.start_at_depth(depth_of(upload));
  if (!store.has_learner) apply_quarantine_rule(store, stored.session.suite);
  return receipt;
}

void add_attachments(Store store, const SessionName& name, std::span<const Attachment> attachments) {
  const RowId session = require_session(store, name).id;
  for (const auto& attachment : attachments) save_attachment(store, session, attachment);
}

void move_alias(Store store, const std::string& alias, const std::string& build) {
  check_build_name(alias);
  save_alias(store, alias, require_build(store, build), now());
}

std::vector<Alias> aliases_like(Store store, const std::string& pattern) {
  const std::string glob = replace_all(replace_all(pattern, "[", "[[]"), "?", "[?]");
  std::vector<Alias> found;
  for (auto& [alias, build] : all_aliases(store)) {
    if (fnmatch(glob.c_str(), alias.name.c_str(), FNM_NOESCAPE) == 0) found.push_back(std::move(alias));
  }
  return found;
}

CandidateList candidates_for(Store store, const SessionName& name, bool only_handed) {
  const StoredSession stored = require_session(store, name);
  auto plans = plans_of(store, stored.id);
  CandidateList candidates{.handed = tests_handed_to(store, stored.id), .own = !plans.empty()};
  if (only_handed) return candidates;
  if (const auto latest = latest_plan(store, stored.suite); latest && plans.empty()) plans.push_back(*latest);
  candidates.paths = tests_of_plans(store, plans);
  return candidates;
}

}  // namespace smart_tests
