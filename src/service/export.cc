#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "service/archive.h"
#include "service/explanations.h"
#include "service/lookup.h"
#include "service/remarks.h"
#include "store/attachments.h"
#include "store/calibrations.h"
#include "store/checkpoints.h"
#include "store/commits.h"
#include "store/marks.h"
#include "store/reports.h"
#include "store/traces.h"

namespace smart_tests {
namespace {

class Exporter {
 public:
  Exporter(Store store, const ExportFilter& filter) : store_(store), filter_(filter), aliases_(all_aliases(store)) {}

  // Skips the commits of the builds before `first`, so that the export of one build carries only the commits that it
  // added.
  void leave_out_commits_before(RowId first) {
    for (const RowId id : all_builds(store_)) {
      if (id == first) break;
      for (auto& hash : load_build(store_, id).commits()) passed_commits_.insert(std::move(hash));
    }
    for (const auto& hash : load_build(store_, first).commits()) passed_commits_.erase(hash);
  }

  std::vector<SessionRecord> records_of(RowId build) {
    PlanCache plans(store_);
    std::vector<SessionRecord> records;
    for (auto& stored : sessions_of(store_, build)) {
      if ((filter_.suite && stored.session.suite != *filter_.suite) ||
          (filter_.session && stored.session.id != *filter_.session) ||
          (!filter_.session && is_taken_over(store_, stored)))
        continue;
      load_scores(store_, stored.id, stored.session.change);
      const Catalog catalog(store_, stored.suite);
      const auto granularities = granularities_of(store_, stored.suite);
      records.push_back(
          {.session = std::move(stored.session),
           .subsets = subsets_of(store_, stored.id, plans),
           .reports = reports_of(store_, stored.id, catalog, filter_.details ? Outputs::load : Outputs::omit),
           .attachments = filter_.details ? attachments_of(store_, stored.id) : std::vector<Attachment>(),
           .traces = filter_.details ? traces_of_session(store_, stored.id) : std::vector<PackedTraces>(),
           .depth = granularities.empty() ? 1 : granularities.front().granularity.depth});
    }
    std::vector<Subset*> subsets;
    for (auto& record : records) {
      for (auto& subset : record.subsets) subsets.push_back(&subset);
    }
    if (filter_.details) add_reasons(store_, subsets);
    if (records.empty() && !filter_.suite) records.push_back({.session = {.build = load_build(store_, build)}});
    if (records.empty()) return records;
    records.front().commits = commits_from(records.front().session.build.commits());
    for (const auto& [alias, target] : aliases_) {
      if (target == build) records.front().aliases.push_back(alias);
    }
    return records;
  }

  // Returns these commits and their ancestors, except those that the export already has.
  std::vector<Commit> commits_from(std::vector<std::string> waiting) {
    std::vector<Commit> commits;
    while (!waiting.empty() && filter_.details) {
      const std::string hash = std::move(waiting.back());
      waiting.pop_back();
      auto commit = passed_commits_.insert(hash).second ? find_commit(store_, hash) : std::nullopt;
      if (!commit) continue;
      for (const auto& parent : commit->parents) waiting.push_back(parent.hash);
      commits.push_back(std::move(*commit));
    }
    return commits;
  }

 private:
  Store store_;
  const ExportFilter& filter_;
  std::vector<std::pair<Alias, RowId>> aliases_;

  std::set<std::string> passed_commits_;
};

std::vector<Calibration> calibrations_for(Store store, const ExportFilter& filter) {
  std::vector<Calibration> all;
  for (const auto& name : filter.details ? suite_names(store) : std::vector<std::string>()) {
    if (name == filter.suite.value_or(name)) append(all, calibrations_of(store, find_suite(store, name).value_or(0)));
  }
  return all;
}

}  // namespace

void export_records(Store store, const ExportFilter& filter, const RecordSink& sink) {
  if (filter.suite && !find_suite(store, *filter.suite))
    throw Error("test suite '{}' is not in this store", *filter.suite);
  Exporter exporter(store, filter);
  auto builds = filter.session ? std::vector{require_session(store, {.id = *filter.session}).build} : all_builds(store);
  if (filter.latest_builds) keep_last(builds, *filter.latest_builds);
  if (filter.build) {
    require_build(store, *filter.build);
    const auto named = builds_named(store, *filter.build);
    std::erase_if(builds, [&](RowId id) { return !contains(named, id); });
    if (!builds.empty()) exporter.leave_out_commits_before(builds.front());
  }
  const bool whole_store = !filter.build && !filter.suite && !filter.session && !filter.latest_builds;
  auto marks = filter.details ? all_marks(store) : std::vector<Mark>();
  auto calibrations = calibrations_for(store, filter);
  for (const RowId build : builds) {
    auto records = exporter.records_of(build);
    if (whole_store && build == builds.back())
      append(records.back().commits, exporter.commits_from(all_commit_hashes(store)));
    // Every copy of the store needs the marks and calibrations, so even the export of one build has them.
    if (!records.empty()) {
      records.back().marks = std::exchange(marks, {});
      records.back().calibrations = std::exchange(calibrations, {});
    }
    for (auto& record : records) sink(std::move(record));
  }
  SessionRecord rest{.calibrations = std::move(calibrations)};
  if (whole_store && builds.empty()) {
    rest.commits = exporter.commits_from(all_commit_hashes(store));
    rest.marks = all_marks(store);
  }
  if (!rest.commits.empty() || !rest.marks.empty() || !rest.calibrations.empty()) sink(std::move(rest));
}

}  // namespace smart_tests
