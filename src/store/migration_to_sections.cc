#include "store/migration_to_sections.h"

#include "base/error.h"
#include "base/sections.h"
#include "domain/test_path.h"

// This file has its own copy of every struct, so that it goes on doing the same when the product's structs change.
// Their fields are in the order of the old formats, and have the names of format 3.
namespace smart_tests {
namespace {

using Number = std::uint64_t;  // Every integer, enumerator, bool and float is packed as one.
using Numbers = std::vector<Number>;
using Texts = std::vector<std::string>;

namespace old {

// clang-format off
struct Tags {
  Texts any, all;
  [[nodiscard]] bool empty() const { return any.empty() && all.empty(); }
};
DESCRIBE_FIELDS(Tags, any, all);
struct Granularity { Number depth; Texts groups; };
DESCRIBE_FIELDS(Granularity, depth, groups);
struct RankSteps { Numbers chosen, handed; };
DESCRIBE_FIELDS(RankSteps, chosen, handed);
struct PastBreak { Number score, likeness; };
DESCRIBE_FIELDS(PastBreak, score, likeness);
struct Relevance { std::string file, similar_to, reaches, changes_with; Number similarity, reach, steps, imports, co_change; };
DESCRIBE_FIELDS(Relevance, file, similarity, similar_to, reach, reaches, steps, imports, co_change, changes_with);

struct Results { Numbers test_steps, statuses, durations, sources; Texts variants; std::vector<Texts> tags; };
DESCRIBE_FIELDS(Results, test_steps, statuses, durations, sources, variants, tags);

struct RankingColumns { Numbers tests, probabilities, time_steps, score_steps, reasons, sources; Texts reason_texts; };
DESCRIBE_FIELDS(RankingColumns, tests, probabilities, time_steps, score_steps, reasons, reason_texts, sources);
struct RankingRow { Number priorities, are_new, have_results, relevances, flakiness, failed_at, idle_builds; };
DESCRIBE_FIELDS(RankingRow, priorities, are_new, have_results, relevances, flakiness, failed_at, idle_builds);

struct FullRun { std::string build, line; Texts commits; Number position, number; };
DESCRIBE_FIELDS(FullRun, build, line, commits, position, number);
struct BranchFailures { std::string line; Numbers tests; };
DESCRIBE_FIELDS(BranchFailures, line, tests);
struct Flavor { std::string label; std::vector<FullRun> full_runs; std::vector<BranchFailures> red_lines; Number short_runs, full_by_themselves, cut_runs; };
DESCRIBE_FIELDS(Flavor, label, full_runs, red_lines, short_runs, full_by_themselves, cut_runs);
struct OpenFailure { Number test, run, flavor_run; Numbers cases; };
DESCRIBE_FIELDS(OpenFailure, test, run, flavor_run, cases);
struct FailedRun { std::string code; Texts commits; Number flavor, build; std::vector<OpenFailure> failures; };
DESCRIBE_FIELDS(FailedRun, code, commits, flavor, build, failures);
struct NewFailure { Number test, score, blind_score; };
DESCRIBE_FIELDS(NewFailure, test, score, blind_score);
struct Break { Number build, flavor, change_known, batch; std::vector<NewFailure> failures; Texts other_files; };
DESCRIBE_FIELDS(Break, build, flavor, failures, change_known, batch, other_files);
struct Failure { Number test, is_new, standing; };
DESCRIBE_FIELDS(Failure, test, is_new, standing);
struct Episode { Number build, flavor, line, failure_count; Numbers terms, standings, edited, namesakes; std::vector<Failure> failures; };
DESCRIBE_FIELDS(Episode, build, flavor, line, terms, failures, failure_count, standings, edited, namesakes);
struct Node { Number feature, threshold, left, value; };
DESCRIBE_FIELDS(Node, feature, threshold, left, value);
struct Forest { std::vector<std::vector<Node>> trees; };
DESCRIBE_FIELDS(Forest, trees);
struct FeatureRow { std::array<std::uint8_t, 58> levels; };
DESCRIBE_FIELDS(FeatureRow, levels);
struct Example { FeatureRow row; Number blame, stands_for, test; };
DESCRIBE_FIELDS(Example, row, blame, stands_for, test);
struct TrainingRun { Number build, flavor; std::vector<Example> examples; };
DESCRIBE_FIELDS(TrainingRun, build, flavor, examples);
struct Model { Forest forest; std::vector<TrainingRun> training_runs; Number runs_used, runs_seen, runs_at_last_fit, fits_adopted, fits_rejected; };
DESCRIBE_FIELDS(Model, forest, runs_used, training_runs, runs_seen, runs_at_last_fit, fits_adopted, fits_rejected);
struct History { Number builds; std::vector<Flavor> flavors; std::vector<FailedRun> failed_runs; std::vector<Break> breaks; std::vector<Episode> episodes; Model model; };
DESCRIBE_FIELDS(History, builds, flavors, failed_runs, breaks, episodes, model);

// These three have their shapes of format 3, and are read by `read_test`.
struct Durations { std::array<Number, 5> latest; Number count, are_of_passes; };
DESCRIBE_FIELDS(Durations, latest, count, are_of_passes);
struct FlavorStats { Number flavor, runs, recent_failures, in_full_runs, last_line; Durations durations; };
DESCRIBE_FIELDS(FlavorStats, flavor, runs, recent_failures, durations, in_full_runs, last_line);
struct TestStats {
  std::string path, source;
  Number runs, first_build, last_build, failures, flakes, recent_failures, older_failure, failed_at, red, skipped;
  Rare<Tags> tags;
  std::vector<FlavorStats> flavors;
};
DESCRIBE_FIELDS(TestStats, path, source, runs, first_build, last_build, failures, flakes, recent_failures, older_failure, failed_at, red, skipped, tags, flavors);
// clang-format on

}  // namespace old

template <typename Value>
Value read(Unpacker& from) {
  Value value{};
  from(value);
  return value;
}

template <typename Value>
Value move_fields(Unpacker& from, SectionWriter& to) {
  auto value = read<Value>(from);
  for_each_field<Value>([&](auto field) { to.put(field.name, value.*field.pointer); });
  return value;
}

void convert_results(Unpacker& from, SectionWriter& to) {
  move_fields<old::Results>(from, to);
  // Format 1 ends here.
  if (from.at_end()) return;
  to.put("causes", read<Numbers>(from));
  to.put("quarantined", read<Numbers>(from));
}

void convert_ranking(Unpacker& from, SectionWriter& to) {
  std::vector<old::RankingRow> rows(move_fields<old::RankingColumns>(from, to).tests.size());
  std::vector<Rare<old::Tags>> tags;
  for (auto& row : rows) {
    from(row);
    tags.emplace_back(read<old::Tags>(from));
  }
  for_each_field<old::RankingRow>([&](auto field) { to.put_list(field.name, rows, field.pointer); });
  to.put("tags", tags);
}

old::TestStats read_test(Unpacker& from) {
  old::TestStats test{};
  from(test.path, test.source, test.runs, test.first_build, test.last_build, test.failures, test.flakes,
       test.recent_failures, test.older_failure, test.failed_at, test.red, test.skipped);
  test.source = TestPath::of_file(test.source).text();
  test.tags = read<old::Tags>(from);
  for (auto flavors = read<Number>(from); flavors > 0; --flavors) {
    old::FlavorStats& stats = test.flavors.emplace_back();
    Numbers durations;
    from(stats.flavor, stats.runs, stats.recent_failures, durations, stats.durations.are_of_passes, stats.in_full_runs,
         stats.last_line);
    constexpr Number k_coarse = Number{1} << 31;
    for (const Number time : durations)
      stats.durations.latest.at(stats.durations.count++) =
          time < k_coarse ? time : k_coarse + std::min(time / 1000, k_coarse - 1);
  }
  return test;
}

void convert_history(Unpacker& from, SectionWriter& to) {
  move_fields<old::History>(from, to);
  std::vector<old::TestStats> tests;
  for (auto count = read<Number>(from); count > 0; --count) tests.push_back(read_test(from));
  to.put("tests", tests);
}

// A statement must be a literal, so this makes the three that read and rewrite a column.
#define STATEMENTS(table, key, column)                                                 \
  {"SELECT " key " FROM " table, "SELECT " column " FROM " table " WHERE " key " = ?", \
   "UPDATE " table " SET " column " = ? WHERE " key " = ?"}

void convert_column(Database& database, const std::array<const char*, 3>& statements,
                    void (*convert)(Unpacker&, SectionWriter&)) {
  const auto [list, select, update] = statements;
  std::vector<RowId> ids;
  database.query(list, {}, [&](const Row& row) { ids.push_back(row.integer(0)); });
  for (const RowId id : ids) {
    const std::string frame = database.bytes(select, {id}).value_or("");
    SectionWriter writer;
    try {
      const std::string bytes = decompress(frame);
      Unpacker unpacker(bytes);
      convert(unpacker, writer);
    } catch (const StoreError&) {
      // A damaged blob stays as it is, and fails whatever reads it, as it did before. The rest of the store still
      // opens.
      continue;
    }
    database.execute(update, {Blob{writer.blob()}, id});
  }
}

}  // namespace

void convert_blobs_to_sections(Database& database) {
  convert_column(database, STATEMENTS("reports", "id", "packed_results"), convert_results);
  convert_column(database, STATEMENTS("plans", "id", "packed_tests"), convert_ranking);
  convert_column(database, STATEMENTS("plans", "id", "packed_breaks"),
                 [](Unpacker& from, SectionWriter& to) { to.put("breaks", read<std::vector<old::PastBreak>>(from)); });
  convert_column(database, STATEMENTS("subsets", "id", "packed_ranks"),
                 [](Unpacker& from, SectionWriter& to) { move_fields<old::RankSteps>(from, to); });
  convert_column(database, STATEMENTS("sessions", "id", "packed_relevance"), [](Unpacker& from, SectionWriter& to) {
    to.put("relevance", read<std::vector<old::Relevance>>(from));
  });
  convert_column(database, STATEMENTS("granularities", "id", "granularity"),
                 [](Unpacker& from, SectionWriter& to) { move_fields<old::Granularity>(from, to); });
  // Only settled checkpoints are left, and a granularity has at most one of those.
  convert_column(database, STATEMENTS("checkpoints", "granularity_id", "history"), convert_history);
}

}  // namespace smart_tests
