#include "service/tracing.h"

#include <algorithm>
#include <map>

#include "base/base64.h"
#include "base/error.h"
#include "base/sorted.h"
#include "domain/path_index.h"
#include "domain/traces.h"
#include "service/lookup.h"
#include "store/traces.h"

namespace smart_tests {
namespace {

// The workers of several builds may be recording at once.
constexpr std::size_t k_sets_of_a_line = 3;
constexpr std::size_t k_other_lines = 10;
constexpr Instant k_recent = 7 * k_day;

// The newest set that is nearly as large as any recent one. A smaller one is of a run that is still going on, or of a
// command that runs only some tests. `sets` are newest first.
std::optional<TraceSet> best_of(std::vector<TraceSet> sets) {
  if (sets.empty()) return std::nullopt;
  std::erase_if(sets, [since = sets.front().time - k_recent](const TraceSet& set) { return set.time < since; });
  const std::size_t most = std::ranges::max(sets, {}, &TraceSet::tests).tests;
  return *std::ranges::find_if(sets, [&](const TraceSet& set) { return 10 * set.tests >= 9 * most; });
}

std::vector<TraceSet> on_lines(std::vector<TraceSet> sets, const std::vector<std::string>& lines) {
  std::erase_if(sets, [&](const TraceSet& set) { return !contains(lines, set.line); });
  return sets;
}

void delete_useless_sets(Store store, const StoredSession& stored) {
  const auto sets = trace_sets(store, stored);
  const Session& session = stored.session;
  const std::vector<std::string> lasting{session.build.line(), session.change.base_branch};
  std::map<std::string, std::size_t> seen;
  std::vector<std::string> lines;
  for (const auto& set : sets) {
    if (!contains(lines, set.line) &&
        (lines.size() < k_other_lines || contains(lasting, set.line) || contains(k_usual_default_branches, set.line)))
      lines.push_back(set.line);
    const bool is_best = best_of(on_lines(sets, {set.line})).value_or(set).code == set.code;
    if (!contains(lines, set.line) || (++seen[set.line] > k_sets_of_a_line && !is_best))
      delete_trace_set(store, stored, set);
  }
}

// `parts` are newest first. One that has no test of its own comes from an earlier run of the same code.
PackedTraces merged(std::span<const std::pair<RowId, PackedTraces>> parts) {
  Traces all;
  PathIndex known;
  double slowdowns = 0;
  for (const auto& [session, part] : parts) {
    Traces traces = unpack_traces(from_base64(part.content));
    const auto is_known = [&](const TracedTest& test) { return known.contains(test.path); };
    if (std::ranges::all_of(traces.tests, is_known)) continue;
    for (const auto& test : traces.tests) known.add(test.path);
    slowdowns += part.slowdown * static_cast<double>(traces.tests.size());
    all.merge(std::move(traces));
  }
  std::vector<TestPath> tests;
  std::ranges::transform(all.tests, std::back_inserter(tests), &TracedTest::path);
  sort_unique(tests);
  return {.content = to_base64(pack_traces(all)),
          .tests = tests.size(),
          .slowdown = slowdowns / static_cast<double>(std::max<std::size_t>(1, all.tests.size()))};
}

}  // namespace

void keep_traces(Store store, const StoredSession& stored, PackedTraces traces) {
  try {
    traces.tests = unpack_traces(from_base64(traces.content)).tests.size();
  } catch (const Error& error) {
    throw Error("the traces cannot be read: {}", error.what());
  }
  constexpr double k_most_slowdown = 1000;
  traces.slowdown = std::clamp(traces.slowdown, 0.0, k_most_slowdown);
  save_traces(store, stored, traces);
  delete_useless_sets(store, stored);
}

std::optional<PackedTraces> best_traces(Store store, const SessionName& session) {
  const StoredSession stored = require_session(store, session);
  const auto sets = trace_sets(store, stored);
  // The traces of another branch show code that this one may never have, so they come last.
  auto set = best_of(on_lines(sets, {stored.session.build.line(), stored.session.change.base_branch}));
  if (!set) set = best_of(sets);
  if (!set) return std::nullopt;
  auto parts = parts_of(store, stored, *set);
  const StoredSession newest = load_session(store, parts.front().first);
  PackedTraces traces = parts.size() == 1 ? std::move(parts.front().second) : merged(parts);
  if (parts.size() > 1) {
    delete_trace_set(store, stored, *set);
    save_traces(store, newest, traces);
  }
  traces.build = newest.session.build.name;
  traces.code = set->code;
  traces.time = set->time;
  return traces;
}

}  // namespace smart_tests
