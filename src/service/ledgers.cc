#include "service/ledgers.h"

#include <algorithm>
#include <map>

#include "base/sorted.h"
#include "service/lookup.h"
#include "service/remarks.h"
#include "service/session_records.h"
#include "store/marks.h"

namespace smart_tests {
namespace {

constexpr std::int64_t k_builds_searched = 50;
constexpr std::size_t k_builds_compared = 5;

// A name may have been given to other code before. But the jobs of one pipeline belong together even if their code
// differs, as when the target branch moves while Jenkins merges a pull request on each agent.
bool belong_together(const Build& one, const Build& other) {
  const auto is_shared_run = [&](const Link& link) {
    return (link.kind == "JENKINS" || link.kind == "GITHUB_ACTIONS") &&
           std::ranges::find(other.links, link.url, &Link::url) != other.links.end();
  };
  return one.content() == other.content() || one.seed() == other.seed() ||
         std::ranges::any_of(one.links, is_shared_run);
}

std::vector<StoredSession> sessions_with(Store store, const Build& build) {
  std::vector<StoredSession> sessions;
  // Builds without a name all share one placeholder name, which does not make them related.
  const auto rows = build.nameless() ? std::vector{build_with_identity(store, build.identity()).value_or(0)}
                                     : builds_named(store, build.name);
  for (const RowId row : rows) {
    if (belong_together(build, load_build(store, row))) append(sessions, sessions_of(store, row));
  }
  return sessions;
}

// The sessions of the builds with this name. For each suite and flavor, only the latest code that ran it counts.
std::vector<StoredSession> sessions_named(Store store, const std::string& name) {
  std::map<std::pair<RowId, Flavors>, Build> latest;
  std::vector<StoredSession> sessions;
  for (const RowId row : builds_named(store, name)) {
    for (auto& stored : sessions_of(store, row)) {
      const Build& first =
          latest.try_emplace({stored.suite, stored.session.flavors}, stored.session.build).first->second;
      if (belong_together(first, stored.session.build)) sessions.push_back(std::move(stored));
    }
  }
  return sessions;
}

// The suites that the recent builds of the same kind all had. Pull requests are one kind, and so are the builds of each
// branch.
std::vector<UsualSuite> usual_suites(Store store, const Build& build) {
  std::map<std::pair<std::string, std::string>, std::size_t> usual;
  std::size_t compared = 0;
  for (const RowId row : latest_builds_before(store, build.position, k_builds_searched)) {
    const Build earlier = load_build(store, row);
    const bool same_kind = build.pull_request ? earlier.pull_request.has_value() : earlier.line() == build.line();
    if (!same_kind || earlier.name == build.name) continue;
    auto counts = count_sessions_by_run(store, row);
    if (counts.empty()) continue;
    if (compared == 0) usual = counts;
    for (auto& [run, fewest] : usual) fewest = std::min(fewest, counts[run]);
    if (++compared == k_builds_compared) break;
  }
  std::vector<UsualSuite> suites;
  for (const auto& [run, fewest] : usual) {
    if (fewest > 0)
      suites.push_back({.suite = run.first, .flavors = flavors_from_label(run.second), .sessions = fewest});
  }
  return suites;
}

JudgedBuild judge_sessions(Store store, std::vector<StoredSession> sessions, Ledger ledger, Outputs outputs) {
  std::erase_if(sessions, [&](const StoredSession& stored) { return is_taken_over(store, stored); });
  std::ranges::stable_sort(sessions, {}, [](const StoredSession& stored) { return stored.session.started_at; });
  PlanCache plans(store);
  JudgedBuild judged{.sessions = std::move(sessions)};
  judged.records.reserve(judged.sessions.size());
  for (const auto& stored : judged.sessions) judged.records.push_back(record_of(store, stored, outputs, plans));
  const auto marks = all_marks(store);
  ledger.sessions = judged.records;
  ledger.extent = LedgerScope::build;
  ledger.marks = marks;
  judged.verdict = judge(ledger);
  return judged;
}

}  // namespace

Verdict verdict_on_session(Store store, const SessionRecord& record) {
  return judge({.sessions = {&record, 1}, .marks = all_marks(store)});
}

Verdict verdict_on_run(Store store, const StoredSession& stored) {
  auto sessions = sessions_with(store, stored.session.build);
  std::erase_if(sessions, [&](const StoredSession& other) {
    return other.suite != stored.suite || other.session.flavors != stored.session.flavors;
  });
  return judge_sessions(store, std::move(sessions), {}, Outputs::omit).verdict;
}

Verdict verdict_on_build(Store store, RowId build) {
  const Build details = load_build(store, build);
  return judge_sessions(store, sessions_with(store, details), {.required_suites = details.required_suites},
                        Outputs::omit)
      .verdict;
}

JudgedBuild judge_build(Store store, const GateQuestion& question, std::optional<RowId> row) {
  Build build = load_build(store, row ? *row : require_build(store, question.build));
  Ledger ledger{.required_suites = build.required_suites, .usual_suites = usual_suites(store, build)};
  append(ledger.required_suites, question.required_suites);
  sort_unique(ledger.required_suites);
  JudgedBuild judged = judge_sessions(store, row ? sessions_with(store, build) : sessions_named(store, question.build),
                                      std::move(ledger), Outputs::of_failures);
  judged.build = std::move(build);
  return judged;
}

Verdict gate_verdict(Store store, const GateQuestion& question) {
  if (question.session != 0)
    return verdict_on_session(store,
                              record_of(store, require_session(store, {.id = question.session}), Outputs::of_failures));
  return judge_build(store, question).verdict;
}

}  // namespace smart_tests
