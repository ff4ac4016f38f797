#include "service/vendor_calls.h"

#include <map>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "domain/file_finder.h"
#include "domain/granularity.h"
#include "predict/features.h"
#include "service/change_from_commits.h"
#include "service/lookup.h"
#include "store/builds.h"
#include "store/catalog.h"
#include "store/commits.h"
#include "store/reports.h"

namespace smart_tests {
namespace {

std::vector<Rename> respelled_files(Store store, RowId suite, std::span<const TestPath> candidates) {
  const auto files_of = [](const auto& paths) {
    std::vector<std::string> files;
    files.reserve(paths.size());
    for (const auto& path : paths) files.push_back(path.file());
    sort_unique(files);
    return files;
  };
  const auto known = Catalog(store, suite).paths();
  const auto recorded = files_of(known);
  auto listed = files_of(candidates);
  FileFinder finder("", {[&] { return listed; }});
  std::vector<Rename> renames;
  for (const auto& file : recorded) {
    const auto meant = sorted_contains(listed, file) ? std::nullopt : finder.find_file(file);
    if (meant && !sorted_contains(recorded, *meant)) renames.push_back({.to = *meant, .from = file});
  }
  return renames;
}

// The groups that a test was recorded in, in the latest build that has it in any.
struct Membership {
  RowId build = 0;
  std::set<std::string> groups;
};

std::map<TestPath, Membership> memberships(Store store, const StoredSubset& stored) {
  auto candidates = stored.subset.plan->paths(stored.subset.plan->all());
  sort_unique(candidates);
  const RowId suite = load_session(store, stored.session).suite;
  const Catalog catalog(store, suite);
  std::map<TestPath, Membership> found;
  std::set<RowId> builds_read;
  for (const RowId session : sessions_with_groups(store, suite)) {
    const RowId build = load_session(store, session).build;
    if (found.size() == candidates.size() && !builds_read.contains(build)) continue;
    builds_read.insert(build);
    for (const auto& report : reports_of(store, session, catalog, Outputs::omit)) {
      for (const auto& result : report.cases) {
        const TestPath* test = report.group.empty() ? nullptr : candidate_of(candidates, result.path);
        if (test == nullptr) continue;
        Membership& membership = found.try_emplace(*test, Membership{.build = build}).first->second;
        if (membership.build == build) membership.groups.insert(report.group);
      }
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> latest_commits(Store store) {
  std::vector<std::string> hashes;
  for (const auto& build : latest_builds(store, 200)) append(hashes, build.commits());
  sort_unique(hashes);
  const auto missing = commits_missing(store, hashes);
  std::erase_if(hashes, [&](const std::string& hash) { return sorted_contains(missing, hash); });
  return hashes;
}

void name_session(Store store, const SessionName& session, const std::string& name) {
  StoredSession stored = require_session(store, session);
  stored.session.name = name;
  save_session(store, stored.build, std::move(stored.session));
}

PublicId session_named(Store store, const std::string& build, const std::string& name) {
  // A job that CI runs again gives its new session the same name.
  for (const auto& stored : sessions_of(store, require_build(store, build)) | std::views::reverse) {
    if (stored.session.name == name) return stored.session.id;
  }
  throw NotFound("build '{}' has no session named '{}'", build, name);
}

Change change_for_vendor(Store store, const SubsetRequest& request) {
  const StoredSession stored = require_session(store, request.session);
  Change change =
      request.use_case.empty() ? stored.session.change : change_from_commits(store, stored.session, request.use_case);
  change.include({.renames = respelled_files(store, stored.suite, request.candidates)});
  return change;
}

PublicId previous_subset(Store store, PublicId id) {
  const auto earlier = subset_before(store, id);
  if (!earlier) throw NotFound("there is no subset before {}", id);
  return *earlier;
}

std::vector<TestPath> tests_named_like(Store store, std::vector<std::string> files) {
  sort_unique(files);
  const Change change{.known = true, .paths = std::move(files)};
  std::vector<TestPath> found;
  for (const auto& suite : suite_names(store)) {
    const auto id = latest_plan(store, ensure_suite(store, suite));
    const auto plan = id ? PlanCache(store).get(*id) : std::make_shared<Plan>();
    Subjects subjects(plan->tests.size());
    for (const auto& test : plan->tests) subjects.add(test.path);
    for_each_name_signals(subjects.all(), change, [&](std::size_t n, const NameSignals& signals) {
      if (!signals.namesake.empty() || signals.name_overlap > 0.5) found.push_back(plan->tests[n].path);
    });
  }
  sort_unique(found);
  return found;
}

std::vector<GroupPart> groups_of(Store store, PublicId subset) {
  const StoredSubset stored = require_subset(store, subset);
  const Plan& plan = *stored.subset.plan;
  auto known = memberships(store, stored);
  std::map<std::string, GroupPart> parts;
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    const bool runs = stored.subset.policy.observation || sorted_contains(stored.subset.selection.chosen, rank);
    const Membership ungrouped{.groups = {std::string(k_no_group)}};
    for (const auto& name : known.try_emplace(test.path, ungrouped).first->second.groups) {
      GroupPart& part = parts.try_emplace(name, GroupPart{.name = name}).first->second;
      (runs ? part.selected : part.rest).push_back(test.path);
    }
  }
  const auto groups = std::views::values(parts);
  return {groups.begin(), groups.end()};
}

}  // namespace smart_tests
