#include "store/reports.h"

#include <utility>

#include "base/packing.h"

namespace smart_tests {
namespace {

// Output is compressed in pieces of about this size.
constexpr std::size_t k_output_piece = std::size_t{1} << 20;

// A report's results, a column at a time, which compresses best.
struct Results {
  std::vector<Catalog::Number> test_steps;  // From the test before, modulo 2^32: mostly 1.
  std::vector<Status> statuses;
  std::vector<Micros> durations;  // Plus 1; 0 if unknown.
  std::vector<Catalog::Number> sources;
  std::vector<std::string> variants;
  std::vector<std::vector<std::string>> tags;

  static void fields(auto& self, auto& visit) {
    visit(self.test_steps, self.statuses, self.durations, self.sources, self.variants, self.tags);
  }
};

struct CaseOutput {
  std::size_t result = 0;
  std::string output;
  std::string errors;

  static void fields(auto& self, auto& visit) { visit(self.result, self.output, self.errors); }
};

std::string packed_results(const Report& report, Catalog& catalog) {
  Results results;
  Catalog::Number previous = 0;
  for (const auto& result : report.cases) {
    const auto number = catalog.number_of(result.path);
    results.test_steps.push_back(number - std::exchange(previous, number));
    results.statuses.push_back(result.status);
    results.durations.push_back(result.duration ? *result.duration + 1 : 0);
    results.sources.push_back(catalog.number_of(TestPath::of_file(result.source)));
    results.variants.push_back(result.variant);
    results.tags.push_back(result.tags);
  }
  catalog.save();
  return pack(results);
}

std::vector<CaseResult> unpacked_results(std::string_view packed, const Catalog& catalog) {
  const auto results = unpack<Results>(packed);
  std::vector<CaseResult> cases(results.test_steps.size());
  Catalog::Number number = 0;
  for (std::size_t n = 0; n < cases.size(); ++n) {
    cases[n].path = catalog.path(number += results.test_steps[n]);
    cases[n].status = results.statuses.at(n);
    if (results.durations.at(n) != 0) cases[n].duration = results.durations[n] - 1;
    cases[n].source = catalog.path(results.sources.at(n)).file();
    cases[n].variant = results.variants.at(n);
    cases[n].tags = results.tags.at(n);
  }
  return cases;
}

void save_outputs(Store store, RowId id, const Report& report) {
  std::vector<CaseOutput> piece;
  std::size_t size = 0;
  for (std::size_t n = 0; n < report.cases.size(); ++n) {
    const CaseResult& result = report.cases[n];
    if (!result.output.empty() || !result.errors.empty())
      piece.push_back({.result = n, .output = result.output, .errors = result.errors});
    size += result.output.size() + result.errors.size();
    if (piece.empty() || (size < k_output_piece && n + 1 < report.cases.size())) continue;
    store.database.execute("INSERT INTO outputs (report_id, first_result, outputs) VALUES (?, ?, ?)",
                           {id, static_cast<std::int64_t>(piece.front().result), Blob{pack(piece)}});
    piece.clear();
    size = 0;
  }
}

void load_outputs(Store store, RowId id, Report& report) {
  store.database.query("SELECT outputs FROM outputs WHERE report_id = ?", {id}, [&](const Row& row) {
    for (auto& each : unpack<std::vector<CaseOutput>>(row.bytes(0))) {
      report.cases.at(each.result).output = std::move(each.output);
      report.cases.at(each.result).errors = std::move(each.errors);
    }
  });
}

}  // namespace

bool save_report(Store store, RowId session, const Report& report, Catalog& catalog) {
  CaseCounts counts;
  counts.add(report);
  if (store.database.integer("SELECT 1 FROM reports WHERE session_id = ? AND digest = ?", {session, report.digest})) {
    // A test may fail alike before and after a pass, and then it has not ended with a pass.
    return counts.failed > 0 && store.database.integer(
                                    "UPDATE reports SET ran_at = ? WHERE session_id = ? AND digest = ? AND EXISTS "
                                    "(SELECT 1 FROM reports other "
                                    "WHERE other.session_id = reports.session_id AND other.id <> reports.id AND "
                                    "other.ran_at >= reports.ran_at "
                                    "AND other.ran_at < ?) RETURNING 1",
                                    {report.time, session, report.digest, report.time});
  }

  const RowId id = store.database.insert(
      "INSERT INTO reports (session_id, digest, name, runner, group_name, error, ran_at, micros, results) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
      {session, report.digest, report.name, report.runner, report.group, report.error, report.time, counts.duration,
       Blob{packed_results(report, catalog)}});
  save_outputs(store, id, report);
  return true;
}

std::vector<Report> reports_of(Store store, RowId session, const Catalog& catalog, Outputs outputs) {
  std::vector<Report> reports;
  store.database.query(
      "SELECT id, name, runner, group_name, error, digest, results, ran_at FROM reports WHERE session_id = ? ORDER BY "
      "digest",
      {session}, [&](const Row& row) {
        reports.push_back({.name = std::string(row.bytes(1)),
                           .runner = std::string(row.bytes(2)),
                           .group = std::string(row.bytes(3)),
                           .error = std::string(row.bytes(4)),
                           .digest = std::string(row.bytes(5)),
                           .time = row.integer(7),
                           .cases = unpacked_results(row.bytes(6), catalog)});
        if (outputs == Outputs::load) load_outputs(store, row.integer(0), reports.back());
      });
  return reports;
}

bool has_reports(Store store, RowId session) {
  return store.database.integer("SELECT 1 FROM reports WHERE session_id = ? LIMIT 1", {session}).has_value();
}

std::vector<RowId> sessions_with_groups(Store store, RowId suite) {
  std::vector<RowId> sessions;
  store.database.query(
      "SELECT DISTINCT session_id FROM reports JOIN sessions ON sessions.id = session_id "
      "WHERE suite_id = ? AND group_name <> '' ORDER BY session_id DESC LIMIT 100",
      {suite}, [&](const Row& row) { sessions.push_back(row.integer(0)); });
  return sessions;
}

}  // namespace smart_tests
