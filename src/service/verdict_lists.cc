#include "service/verdict_lists.h"

#include <algorithm>
#include <map>

#include "service/ledgers.h"
#include "service/lookup.h"
#include "service/remarks.h"
#include "service/session_records.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_judged_at_a_time = 10;

void judge_line(Store store, SessionLine& line) {
  const StoredSession stored = require_session(store, {.id = line.id});
  const SessionRecord record = record_of(store, stored, Outputs::omit);
  const Verdict verdict = verdict_on_session(store, record);
  line.status = is_taken_over(store, stored) ? ListStatus::taken_over : list_status_of(verdict);
  line.counts = verdict.counts;
  for (const auto& subset : record.subsets) {
    line.basis = subset.selection.basis;
    line.selected += std::ssize(subset.handed);
    line.candidates = std::max<std::int64_t>(line.candidates, std::ssize(subset.plan->tests));
  }
  line.selected = std::min(line.selected, line.candidates);
  save_session_verdict(store, stored.id, line);
}

void judge_line(Store store, BuildLine& line) {
  const Verdict verdict = verdict_on_build(store, line.id);
  const auto sessions =
      line.name.starts_with(k_trigger_build) ? sessions_of(store, line.id) : std::vector<StoredSession>();
  const bool is_twin = !sessions.empty() && std::ranges::all_of(sessions, [&](const StoredSession& stored) {
    return is_taken_over(store, stored);
  });
  line.status = is_twin ? ListStatus::taken_over : list_status_of(verdict);
  line.test_time = verdict.counts.duration;
  save_build_verdict(store, line);
}

bool is_settled(ListStatus status) {
  return status == ListStatus::passed || status == ListStatus::flaky || status == ListStatus::empty;
}

void add_remarks(Store store, std::span<SessionLine> lines) {
  std::map<RowId, Remarks> by_build;
  for (auto& line : lines) {
    if (is_settled(line.status) && !line.build_name.starts_with(k_trigger_build)) continue;
    const Remarks& remarks = by_build.try_emplace(line.build, store, line.build, line.build_name).first->second;
    line.remark = remarks.on_session(line.id, line.started_at, line.status != ListStatus::no_results);
  }
}

void add_remarks(Store store, std::span<BuildLine> lines) {
  for (auto& line : lines) {
    if (!is_settled(line.status) || line.name.starts_with(k_trigger_build))
      line.remark = Remarks(store, line.id, line.name).on_build();
  }
}

template <typename Line>
std::vector<Line> browse(StoreService& service, const ListFilter& filter,
                         std::vector<Line> (*list)(Store, const ListFilter&)) {
  // Under a filter by status, which rows are on this page depends on the verdicts of all rows before it.
  ListFilter needed = filter;
  if (filter.status != ListStatus::unjudged) needed.limit += std::exchange(needed.offset, 0);
  const auto is_unjudged = [](const Line& line) { return line.status == ListStatus::unjudged; };
  std::optional<std::vector<Line>> page = service.in(Access::read, [&](Store store) {
    return std::ranges::any_of(list(store, needed), is_unjudged) ? std::nullopt : std::optional(list(store, filter));
  });
  // On a busy server uploads keep undoing verdicts, so each round takes on more rows than the last.
  for (std::size_t most = k_judged_at_a_time; !page; ++most) {
    page = service.in(Access::write, [&](Store store) -> std::optional<std::vector<Line>> {
      std::size_t judged = 0;
      for (auto& line : list(store, needed)) {
        if (is_unjudged(line) && judged++ < most) judge_line(store, line);
      }
      if (std::ranges::any_of(list(store, needed), is_unjudged)) return std::nullopt;
      return list(store, filter);
    });
  }
  service.in(Access::read, [&](Store store) { add_remarks(store, *page); });
  return std::move(*page);
}

}  // namespace

std::vector<SessionLine> browse_sessions(StoreService& service, const ListFilter& filter) {
  return browse(service, filter, list_sessions);
}

std::vector<BuildLine> browse_builds(StoreService& service, const ListFilter& filter) {
  return browse(service, filter, list_builds);
}

}  // namespace smart_tests
