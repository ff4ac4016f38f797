#include "store/reports.h"

#include <numeric>
#include <utility>

#include "base/sections.h"
#include "base/sorted.h"
#include "store/stored_json.h"

namespace smart_tests {
namespace {

// Output is compressed in pieces of about this size.
constexpr std::size_t k_output_piece = std::size_t{1} << 20;

// A piece of output is a plain list of these, without sections. Outputs are the bulk of a store, so no migration should
// have to rewrite them.
struct CaseOutput {
  std::size_t result = 0;
  std::string output;
  std::string errors;
};
DESCRIBE_FIELDS(CaseOutput, result, output, errors);

std::string packed_results(const Report& report, Catalog& catalog) {
  const auto& cases = report.cases;
  SectionWriter writer;
  // Each test's number is stored as the step from the one before, modulo 2^32, which is mostly 1.
  Catalog::Number previous = 0;
  writer.put_list("test_steps", cases, [&](const CaseResult& result) -> Catalog::Number {
    const auto number = catalog.number_of(result.path);
    return number - std::exchange(previous, number);
  });
  writer.put_list("statuses", cases, &CaseResult::status);
  writer.put_list("durations", cases,
                  [](const CaseResult& result) { return result.duration ? *result.duration + 1 : 0; });
  // Most reports do not use the following fields, and then the field's section is left out.
  const auto put_if_any = [&](const char* name, const auto& value_of) {
    const auto usual = value_of(CaseResult());
    const auto is_set = [&](const CaseResult& result) { return value_of(result) != usual; };
    if (std::ranges::any_of(cases, is_set)) writer.put_list(name, cases, value_of);
  };
  put_if_any("sources",
             [&](const CaseResult& result) { return catalog.number_of(TestPath::of_file(result.source.value())); });
  put_if_any("variants", [](const CaseResult& result) { return result.variant.value(); });
  put_if_any("tags", [](const CaseResult& result) { return result.tags; });
  put_if_any("causes", [](const CaseResult& result) { return result.cause; });
  put_if_any("quarantined", [](const CaseResult& result) { return result.quarantined; });
  if (!report.loads.empty()) {
    writer.put_list("loaded_groups", report.loads, [&](const LoadTime& load) { return catalog.number_of(load.group); });
    writer.put_list("load_times", report.loads, &LoadTime::time);
  }
  catalog.save();
  return writer.blob();
}

// `places` receives the index that each returned case has in its report.
std::vector<CaseResult> unpacked_results(std::string_view packed, const Catalog& catalog, const std::vector<bool>* only,
                                         std::vector<std::size_t>& places) {
  SectionReader reader(packed);
  auto numbers = reader.get<std::vector<Catalog::Number>>("test_steps");
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    if (only == nullptr || only->at(numbers[n])) places.push_back(n);
  }
  std::vector<CaseResult> cases(places.size());
  if (cases.empty()) return cases;
  for (std::size_t n = 0; n < cases.size(); ++n) cases[n].path = catalog.path(numbers[places[n]]);
  const auto fill = [&]<typename Value>(const char* name, const Value& /*type*/, const auto& take) {
    auto values = reader.get<std::vector<Value>>(name);
    if (!values.empty() && values.size() != numbers.size()) throw_damaged_value();
    for (std::size_t n = 0; n < cases.size() && !values.empty(); ++n) take(cases[n], std::move(values[places[n]]));
  };
  fill("statuses", Status(), [](CaseResult& result, Status status) { result.status = status; });
  fill("durations", Micros(), [](CaseResult& result, Micros code) {
    if (code != 0) result.duration = code - 1;
  });
  fill("sources", Catalog::Number(),
       [&](CaseResult& result, auto number) { result.source = catalog.path(number).file(); });
  fill("variants", std::string(), [](CaseResult& result, std::string variant) { result.variant = std::move(variant); });
  fill("tags", std::vector<std::string>(), [](CaseResult& result, auto tags) { result.tags = std::move(tags); });
  fill("causes", Cause(), [](CaseResult& result, Cause cause) { result.cause = cause; });
  fill("quarantined", std::uint8_t(), [](CaseResult& result, auto flag) { result.quarantined = flag != 0; });
  return cases;
}

std::vector<LoadTime> unpacked_loads(std::string_view packed, const Catalog& catalog) {
  SectionReader reader(packed);
  std::vector<LoadTime> loads;
  for (const auto number : reader.get<std::vector<Catalog::Number>>("loaded_groups"))
    loads.push_back({.group = catalog.path(number)});
  reader.get_list<Micros>("load_times", loads, [](LoadTime& load, Micros time) { load.time = time; });
  return loads;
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

Report head_in(const Row& row) {
  return {.name = std::string(row.bytes(0)),
          .digest = std::string(row.bytes(1)),
          .time = row.integer(2),
          .origin = from_stored_json<Origin>(row.bytes(3))};
}

}  // namespace

void number_tests_of(std::span<const Report> reports, Catalog& catalog) {
  std::vector<TestPath> paths;
  for (const auto& report : reports) {
    for (const auto& result : report.cases) paths.push_back(result.path);
    for (const auto& result : report.cases) {
      if (!result.source.empty()) paths.push_back(TestPath::of_file(result.source.value()));
    }
  }
  catalog.add_all(paths);
}

bool save_report(Store store, RowId session, const Report& report, Catalog& catalog) {
  if (store.database.integer("SELECT 1 FROM reports WHERE session_id = ? AND digest = ?", {session, report.digest}))
    return false;
  CaseCounts counts;
  counts.add(report);
  const RowId id = store.database.insert(
      "INSERT INTO reports (session_id, digest, name, runner, group_name, error, ran_at, micros, origin, "
      "packed_results) "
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
      "SELECT id, name, runner, group_name, error, digest, packed_results, ran_at, origin FROM reports "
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
        if (only == nullptr) reports.back().loads = unpacked_loads(row.bytes(6), catalog);
        if (outputs != Outputs::omit) load_outputs(store, row.integer(0), outputs, places, reports.back());
      });
  return reports;
}

std::vector<Report> report_heads_of(Store store, RowId session) {
  std::vector<Report> reports;
  store.database.query("SELECT name, digest, ran_at, origin FROM reports WHERE session_id = ? ORDER BY id", {session},
                       [&](const Row& row) { reports.push_back(head_in(row)); });
  return reports;
}

std::optional<Report> report_head_with_digest(Store store, RowId session, const std::string& digest) {
  std::optional<Report> report;
  store.database.query("SELECT name, digest, ran_at, origin FROM reports WHERE session_id = ? AND digest = ?",
                       {session, digest}, [&](const Row& row) { report = head_in(row); });
  return report;
}

std::optional<Origin> latest_origin(Store store, RowId session, const CiJob& job) {
  std::optional<Origin> latest;
  store.database.query("SELECT origin FROM reports WHERE session_id = ? ORDER BY id DESC", {session},
                       [&](const Row& row) {
                         if (latest) return;
                         if (auto origin = from_stored_json<Origin>(row.bytes(0)); origin.job == job) latest = origin;
                       });
  return latest;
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
