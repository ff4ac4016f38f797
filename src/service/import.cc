#include <algorithm>
#include <map>

#include "base/sorted.h"
#include "service/archive.h"
#include "service/lookup.h"
#include "service/quarantining.h"
#include "service/rehearsals.h"
#include "service/suite_history.h"
#include "service/tracing.h"
#include "store/attachments.h"
#include "store/commits.h"
#include "store/listings.h"
#include "store/marks.h"
#include "store/pruning.h"

namespace smart_tests {
namespace {

class Importer {
 public:
  explicit Importer(Store store) : store_(store) {}

  void add(SessionRecord& record) {
    save_commits(store_, record.commits);
    if (was_pruned(store_, record.session.uid)) {
      ++counts_.pruned_sessions;
    } else if (!record.session.build.name.empty()) {
      add_build(record);
    }
    merge_marks(record.marks);
    for (const auto& calibration : record.calibrations) keep_calibration(store_, calibration);
  }

  void add_build(SessionRecord& record) {
    const RowId build = merge_build(record.session.build);
    for (const auto& alias : record.aliases) save_alias(store_, alias.name, build, alias.set_at);
    if (record.session.uid.empty()) return;

    ++counts_.sessions;
    bool changed = false;
    const StoredSession stored = merge_session(build, record.session, changed);
    Suite& suite = suite_of(stored.suite);
    suite.depth = std::max(suite.depth, record.depth);
    for (auto& subset : record.subsets) changed |= merge_subset(stored, subset);
    for (const auto& attachment : record.attachments) save_attachment(store_, stored.id, attachment);
    for (const auto& traces : record.traces) keep_traces(store_, stored, traces);
    for (const auto& report : record.reports) {
      if (!save_report(store_, stored.id, report, suite.history.catalog())) continue;
      counts_.new_results += report.cases.size();
      count_passes(store_, record.session, {&report, 1});
      changed = true;
    }
    forget_verdicts(store_, stored.id, record.session.build.name);
    if (changed) suite.history.forget_from(record.session.build.position);
  }

  ImportCounts finish() {
    for (auto& [id, suite] : suites_) {
      suite.history.start_at_depth(suite.depth);
      suite.history.learn_all();
    }
    for (const auto& suite : suite_names(store_)) apply_quarantine_rule(store_, suite);
    return counts_;
  }

 private:
  struct Suite {
    SuiteHistory history;
    std::size_t depth = 0;
  };

  Suite& suite_of(RowId id) { return suites_.try_emplace(id, Suite{.history = {store_, id}}).first->second; }

  // A mark replaces the stored one only if it changed later, since each store counts a quarantine's passes for itself.
  void merge_marks(std::span<const Mark> marks) {
    std::map<std::array<std::string, 3>, Instant> known;
    for (const auto& mark : marks.empty() ? std::vector<Mark>() : all_marks(store_))
      known[{mark.tag, mark.suite, mark.test}] = mark.changed_at;
    for (const auto& mark : marks) {
      if (mark.changed_at > known[{mark.tag, mark.suite, mark.test}]) save_mark(store_, mark);
    }
  }

  // Workers each record the build at different times, and the earliest time gives its position. `build` is updated to
  // what is stored.
  RowId merge_build(Build& build) {
    const auto id = build_with_identity(store_, build.identity());
    if (!id) {
      // A file without times gives only an order, so its builds go after those in the store.
      if (!build.time) build.position = std::max(build.position, latest_position(store_).value_or(0) + 1);
      return save_build(store_, build, build.position);
    }
    Build merged = load_build(store_, *id);
    for (const auto& link : build.links) {
      if (!contains(merged.links, link)) merged.links.push_back(link);
    }
    if (build.time && build.position < merged.position) {
      merged.position = build.position;
      merged.time = build.time;
      for (const auto& stored : sessions_of(store_, *id)) suite_of(stored.suite).history.forget_from(merged.position);
    }
    build = std::move(merged);
    return save_build(store_, build, build.position);
  }

  StoredSession merge_session(RowId build, Session session, bool& changed) {
    const auto id = session_with_uid(store_, session.uid);
    if (!id) {
      ++counts_.new_sessions;
      session.id = free_session_id(store_, session.id);
      return save_session(store_, build, std::move(session));
    }
    StoredSession stored = load_session(store_, *id);
    Change merged = stored.session.change;
    merged.merge(session.change);
    changed = merged != stored.session.change;
    stored.session.change = std::move(merged);
    return changed ? save_session(store_, stored.build, std::move(stored.session)) : stored;
  }

  bool merge_subset(const StoredSession& stored, Subset& subset) {
    if (has_subset_uid(store_, subset.uid)) return false;
    const RowId plan = save_plan(store_, stored.suite, *subset.plan);
    if (subset.is_of_one_worker() || subset.handed.empty()) share_plan(store_, plan);
    subset.id = free_subset_id(store_, subset.id);
    save_subset(store_, stored.id, plan, subset);
    return true;
  }

  Store store_;
  std::map<RowId, Suite> suites_;
  ImportCounts counts_;
};

}  // namespace

ImportCounts import_records(Store store, const RecordSource& source) {
  // An import learns at once, even on a server, so that the next command sees all of it.
  store.has_learner = false;
  Importer importer(store);
  while (auto record = source()) importer.add(*record);
  return importer.finish();
}

}  // namespace smart_tests
