#include "store/reports.h"

#include <utility>

#include "base/packing.h"
#include "base/sorted.h"
#include "store/stored_json.h"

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
  // As `Results` is read, without a second copy of it all.
  Packer packer;
  const auto column = [&](const auto& value_of) {
    packer(report.cases.size());
    for (const auto& result : report.cases) packer(value_of(result));
  };
  Catalog::Number previous = 0;
  column([&](const CaseResult& result) -> Catalog::Number {
    const auto number = catalog.number_of(result.path);
    return number - std::exchange(previous, number);
  });
  column([](const CaseResult& result) { return result.status; });
  column([](const CaseResult& result) { return result.duration ? *result.duration + 1 : 0; });
  column([&](const CaseResult& result) { return catalog.number_of(TestPath::of_file(result.source.text())); });
  column([](const CaseResult& result) { return result.variant.text(); });
  column([](const CaseResult& result) { return result.tags; });
  column([](const CaseResult& result) { return result.cause; });
  column([](const CaseResult& result) { return result.quarantined; });
  catalog.save();
  return packer.compressed();
}

// `places` gets the index that each had in its report.
std::vector<CaseResult> unpacked_results(std::string_view packed, const Catalog& catalog, const std::vector<bool>* only,
                                         std::vector<std::size_t>& places) {
  Unpacker unpacker(packed);
  Results results;
  unpacker(results);
  // Store format 1 has no such columns.
  std::vector<Cause> causes(results.statuses.size());
  std::vector<std::uint8_t> quarantined(results.statuses.size());
  if (!unpacker.at_end()) unpacker(causes, quarantined);
  std::vector<CaseResult> cases;
  if (only == nullptr) cases.reserve(results.test_steps.size());
  Catalog::Number number = 0;
  for (std::size_t n = 0; n < results.test_steps.size(); ++n) {
    number += results.test_steps[n];
    if (only != nullptr && !only->at(number)) continue;
    places.push_back(n);
    CaseResult& result = cases.emplace_back();
    result.path = catalog.path(number);
    result.status = results.statuses.at(n);
    result.cause = causes.at(n);
    result.quarantined = quarantined.at(n) != 0;
    if (results.durations.at(n) != 0) result.duration = results.durations[n] - 1;
    if (results.sources.at(n) != 0) result.source = catalog.path(results.sources[n]).file();
    result.variant = std::move(results.variants.at(n));
    result.tags = std::move(results.tags.at(n));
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

void load_outputs(Store store, RowId id, Outputs outputs, std::span<const std::size_t> places, Report& report) {
  std::vector<std::size_t> starts;
  store.database.query("SELECT first_result FROM outputs WHERE report_id = ? ORDER BY first_result", {id},
                       [&](const Row& row) { starts.push_back(row.integer(0)); });
  std::vector<std::size_t> wanted;
  for (std::size_t n = 0; n < places.size(); ++n) {
    const Status status = report.cases[n].status;
    const auto after = std::ranges::upper_bound(starts, places[n]);
    if (after != starts.begin() && (outputs == Outputs::load || status == Status::failed || status == Status::retried))
      wanted.push_back(*(after - 1));
  }
  sort_unique(wanted);
  for (const std::size_t start : wanted) {
    const auto piece = store.database.bytes("SELECT outputs FROM outputs WHERE report_id = ? AND first_result = ?",
                                            {id, static_cast<std::int64_t>(start)});
    for (auto& each : unpack<std::vector<CaseOutput>>(piece.value_or(""))) {
      const auto place = std::ranges::lower_bound(places, each.result);
      if (place == places.end() || *place != each.result) continue;
      report.cases[place - places.begin()].output = std::move(each.output);
      report.cases[place - places.begin()].errors = std::move(each.errors);
    }
  }
}

}  // namespace

bool save_report(Store store, RowId session, const Report& report, Catalog& catalog) {
  if (store.database.integer("SELECT 1 FROM reports WHERE session_id = ? AND digest = ?", {session, report.digest}))
    return false;
  CaseCounts counts;
  counts.add(report);
  const RowId id = store.database.insert(
      "INSERT INTO reports (session_id, digest, name, runner, group_name, error, ran_at, micros, origin, results) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
      {session, report.digest, report.name, report.runner, report.group, report.error, report.time, counts.duration,
       to_json_text(report.origin), Blob{packed_results(report, catalog)}});
  save_outputs(store, id, report);
  return true;
}

std::vector<Report> reports_of(Store store, RowId session, const Catalog& catalog, Outputs outputs,
                               const std::vector<bool>* only) {
  std::vector<Report> reports;
  store.database.query(
      "SELECT id, name, runner, group_name, error, digest, results, ran_at, origin FROM reports "
      "WHERE session_id = ? ORDER BY digest",
      {session}, [&](const Row& row) {
        std::vector<std::size_t> places;
        reports.push_back({.name = std::string(row.bytes(1)),
                           .runner = std::string(row.bytes(2)),
                           .group = std::string(row.bytes(3)),
                           .error = std::string(row.bytes(4)),
                           .digest = std::string(row.bytes(5)),
                           .time = row.integer(7),
                           .origin = from_stored_json<Origin>(row.bytes(8)),
                           .cases = unpacked_results(row.bytes(6), catalog, only, places)});
        if (outputs != Outputs::omit) load_outputs(store, row.integer(0), outputs, places, reports.back());
      });
  return reports;
}

std::vector<Report> report_heads_of(Store store, RowId session) {
  std::vector<Report> reports;
  store.database.query("SELECT name, digest, ran_at, origin FROM reports WHERE session_id = ? ORDER BY id", {session},
                       [&](const Row& row) {
                         reports.push_back({.name = std::string(row.bytes(0)),
                                            .digest = std::string(row.bytes(1)),
                                            .time = row.integer(2),
                                            .origin = from_stored_json<Origin>(row.bytes(3))});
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

RowId latest_report_id(Store store, RowId suite) {
  return store.database
      .integer(
          "SELECT reports.id FROM reports JOIN sessions ON sessions.id = session_id WHERE suite_id = ? ORDER BY "
          "reports.id DESC LIMIT 1",
          {suite})
      .value_or(0);
}

}  // namespace smart_tests
