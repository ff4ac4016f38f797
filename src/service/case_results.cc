#include "service/case_results.h"

#include <algorithm>
#include <set>

#include "service/lookup.h"
#include "verdict/runs.h"

namespace smart_tests {

std::vector<bool> numbers_around(const Catalog& catalog, std::span<const TestPath> tests) {
  std::set<std::string_view> own;
  std::set<std::string_view> holders;
  for (const auto& test : tests) {
    own.insert(test.text());
    for (std::size_t depth = 1; depth <= test.depth(); ++depth) holders.insert(test.prefix(depth));
  }
  return catalog.numbers_where([&](std::string_view text) {
    for (std::size_t end = text.find('#'); end != std::string_view::npos; end = text.find('#', end + 1)) {
      if (own.contains(text.substr(0, end))) return true;
    }
    return holders.contains(text);
  });
}

std::vector<SessionRecord> results_in_run(Store store, RowId build, const StoredSession& like,
                                          const std::vector<bool>& wanted, Outputs outputs) {
  const Catalog catalog(store, like.suite);
  std::vector<SessionRecord> records;
  for (auto& stored : sessions_of(store, build)) {
    if (stored.suite == like.suite && stored.session.flavors == like.session.flavors)
      records.push_back(
          {.session = std::move(stored.session), .reports = reports_of(store, stored.id, catalog, outputs, &wanted)});
  }
  return records;
}

std::vector<PublicId> sessions_with_results(Store store, PublicId session, std::span<const TestPath> tests) {
  const StoredSession stored = require_session(store, {.id = session});
  const auto wanted = numbers_around(Catalog(store, stored.suite), tests);
  const PathIndex index(tests);
  std::vector<PublicId> sessions(tests.size(), session);
  std::vector<std::optional<Outcome>> worst(tests.size());
  for (const auto& record : results_in_run(store, stored.build, stored, wanted, Outputs::omit)) {
    for (const auto& result : cases_of(record)) {
      index.for_each_holder(result.path, [&](std::uint32_t n) {
        if (worst[n] > result.outcome) return;
        worst[n] = result.outcome;
        sessions[n] = record.session.id;
      });
    }
  }
  return sessions;
}

std::vector<CaseAttempt> attempts_in_run(Store store, PublicId session, const TestPath& test) {
  const StoredSession stored = require_session(store, {.id = session});
  const auto wanted = numbers_around(Catalog(store, stored.suite), {&test, 1});
  std::vector<CaseAttempt> attempts;
  for (auto& record : results_in_run(store, stored.build, stored, wanted, Outputs::load)) {
    std::ranges::stable_sort(record.reports, {},
                             [](const Report& report) { return std::pair(report.origin.upload, report.time); });
    for (auto& report : record.reports) {
      for (auto& result : report.cases) attempts.push_back({.session = record.session.id, .result = std::move(result)});
    }
  }
  return attempts;
}

}  // namespace smart_tests
