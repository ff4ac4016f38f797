#include <algorithm>
#include <limits>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "execute/context.h"
#include "runners/listing.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

using Names = std::vector<std::string>;

struct Move {
  std::string test;
  std::int64_t before = 0;  // Ranks count from 1, and 0 means that the list lacks the test.
  std::int64_t after = 0;
};

// Returns a move for each test in the order of `after`, and then one for each test that only `before` has.
std::vector<Move> moves_between(const Names& before, const Names& after) {
  std::vector<Move> moves;
  std::map<std::string_view, std::size_t> places;
  const auto move_of = [&](const std::string& test) -> Move& {
    const auto [place, added] = places.emplace(test, moves.size());
    return added ? moves.emplace_back(Move{.test = test}) : moves[place->second];
  };
  for (std::int64_t n = 0; n < std::ssize(after); ++n) move_of(after[n]).after = n + 1;
  for (std::int64_t n = 0; n < std::ssize(before); ++n) move_of(before[n]).before = n + 1;
  return moves;
}

std::string rank_text(std::int64_t rank) {
  return rank == 0 ? "-" : std::to_string(rank);
}

Names names_in(const std::string& file) {
  Names names;
  for_each_line(read_text(file), file, [&](std::string_view line) { names.emplace_back(line); });
  return names;
}

void compare_files(const std::string& before, const std::string& after) {
  auto moves = moves_between(names_in(before), names_in(after));
  std::ranges::stable_sort(moves, {}, [](const Move& move) {
    return std::tuple(move.after != 0, move.before != 0,
                      move.after == 0 || move.before == 0 ? 0 : move.after - move.before);
  });
  TableRows rows{{"Before", "After", "After - Before", "Test"}};
  for (const auto& move : moves) {
    const char* presence = move.after == 0 ? "DELETED" : "NEW";
    rows.push_back({rank_text(move.before), rank_text(move.after),
                    move.after == 0 || move.before == 0 ? presence : fmt::format("{:+}", move.after - move.before),
                    move.test});
  }
  print(markdown_table(std::move(rows)));
}

// Returns the selected tests, followed by the tests that were not selected.
std::vector<RankedTest> ranking_of(const Subset& subset) {
  std::vector<RankedTest> tests;
  for (const auto& ranks : {subset.selection.chosen.list(), subset.plan->all_but(subset.selection.chosen)}) {
    for (const Rank rank : ranks) tests.push_back(subset.plan->tests[rank]);
  }
  return tests;
}

std::string arrow_for(const Move& move) {
  if (move.after == 0 || move.before == 0) return move.after == 0 ? "DELETED" : "NEW";
  if (move.after == move.before) return "±0";
  return fmt::format("{}{}", move.after < move.before ? "↑" : "↓", std::abs(move.after - move.before));
}

void compare_stored(Context& context, PublicId before, PublicId after) {
  const auto load = [&](PublicId id) {
    context.audit([&] { return subset_lookup_requests(id); });
    return context.service().selection.find_subset(id, AnswerDetail::whole_plan);
  };
  const auto names_of = [](const std::vector<RankedTest>& tests) {
    Names names;
    for (const auto& test : tests) names.push_back(test.path.display());
    return names;
  };
  const auto earlier = ranking_of(load(before).subset);
  const SubsetDetails details = load(after);
  const auto later = ranking_of(details.subset);
  TableRows rows{{"Δ Rank", "Subset Rank", "Test Name", "Reason", "Density"}};
  std::size_t promoted = 0;
  std::size_t demoted = 0;
  for (const auto& move : moves_between(names_of(earlier), names_of(later))) {
    const RankedTest& test = move.after == 0 ? earlier[move.before - 1] : later[move.after - 1];
    if (move.after != 0 && move.after < move.before) ++promoted;
    if (move.before != 0 && move.after > move.before) ++demoted;
    rows.push_back({arrow_for(move), rank_text(move.after), move.test, test.reason.value(),
                    fmt::format("{:.3f}", test.probability)});
  }
  const auto& changed = details.session.change.paths;
  print(fmt::format("{}: {} promoted, {} demoted\n{}{}\n\n", counted(later.size(), "test"), promoted, demoted,
                    counted(changed.size(), "changed file"),
                    changed.empty() || changed.size() >= 10 ? "" : ": " + printable(join(changed, ", "))));
  print(markdown_table(std::move(rows)));
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const auto before = arguments.parsed("--subset-id-before", parse_subset_id);
  const auto after = arguments.parsed("--subset-id-after", parse_subset_id);
  if (arguments.positionals.size() == 2 && !before && !after) {
    compare_files(arguments.positionals[0], arguments.positionals[1]);
  } else if (arguments.positionals.empty() && before && after) {
    compare_stored(context, *before, *after);
  } else {
    throw Error("name two files, or give both --subset-id-before and --subset-id-after");
  }
  return 0;
}

}  // namespace

Command compare_subsets_command() {
  return {
      .name = "subsets",
      .help = "Show how ranks differ between two lists of tests, or two subsets",
      .options = {{"--subset-id-before", "ID", "The earlier subset"}, {"--subset-id-after", "ID", "The later subset"}},
      .positionals = "[BEFORE AFTER]",
      .run = run};
}

}  // namespace smart_tests
