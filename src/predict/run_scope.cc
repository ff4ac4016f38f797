#include "predict/run_scope.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/digest.h"
#include "base/sorted.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Tests come and go, so a full run need only hold this share of the earlier ones. A run with a subset needs a lower
// share: its candidates are meant to be the whole suite, and need only be told apart from one shard's list.
constexpr double k_whole_share = 0.95;
constexpr double k_whole_share_with_candidates = 0.81;
constexpr std::size_t k_lines_compared = 5;
// If runs have lacked tests this many times and for this long, the suite is taken to have shrunk.
constexpr std::uint32_t k_short_runs_to_shrink = 5;
constexpr std::int64_t k_time_to_shrink = std::int64_t{14} * 24 * 3600 * 1000;

// The bit of `FlavorStats::in_full_runs` for the last full run on a branch, or 0.
std::uint64_t last_full_run_on(const FlavorHistory& flavor, std::string_view line) {
  for (std::size_t age = 0; age < std::min<std::size_t>(64, flavor.full_runs.size()); ++age) {
    if (flavor.full_runs[flavor.full_runs.size() - 1 - age].line == line) return std::uint64_t{1} << age;
  }
  return 0;
}

// The bits of the last full runs of the latest few branches. A test that was in all of them is not specific to a
// branch.
std::uint64_t last_full_runs_of_all(const FlavorHistory& flavor) {
  std::set<std::string_view> lines;
  std::uint64_t bits = 0;
  for (auto run = flavor.full_runs.rbegin(); run != flavor.full_runs.rend() && lines.size() < k_lines_compared; ++run) {
    if (lines.insert(run->line).second) bits |= last_full_run_on(flavor, run->line);
  }
  return bits;
}

std::string file_of(const TestPath& path, const TestPath& source) {
  return (source.empty() ? path : source).file();
}

// Tells whether a known test ran under an id that is new.
class NewIds {
 public:
  NewIds(const Run& run, const History& history) : run_(run), history_(history) {}

  // Each worker may give a case an id of its own, so one new id can stand for several that were seen only once.
  bool stand_in_for(const TestStats& test) {
    for (const auto& ran : std::span(run_.tests).first(std::exchange(is_filled_, true) ? 0 : run_.tests.size())) {
      if (ran.path.is_single_case() && !history_.index_of(ran.path)) stable_parts_.insert(ran.path.stable_part());
    }
    const std::string name = test.path.stable_part();
    return test.runs <= 1 ? stable_parts_.contains(name) : !stable_parts_.extract(name).empty();
  }

 private:
  const Run& run_;
  const History& history_;
  bool is_filled_ = false;
  std::multiset<std::string> stable_parts_;
};

// Of the tests that were in all the full runs that `bits` names, returns the share that `run` holds.
double share_covered(const Run& run, const History& history, FlavorIndex flavor, std::uint64_t bits) {
  std::set<std::string> files_run;
  NewIds new_ids(run, history);
  const auto has_run = [&](const std::string& file) {
    for (const auto& ran : std::span(run.tests).first(files_run.empty() ? run.tests.size() : 0))
      files_run.insert(file_of(ran.path, ran.source));
    return files_run.contains(file);
  };
  std::size_t expected = 0;
  std::size_t present = 0;
  for (const auto& test : history.tests()) {
    const FlavorStats* stats = test.in(flavor);
    if (stats == nullptr || (stats->in_full_runs & bits) != bits) continue;
    if (const TestOutcome* result = run.find(test.path)) {
      // A remembered id that the runner no longer has is reported as skipped.
      if (result->outcome != Outcome::skipped || test.skipped || new_ids.stand_in_for(test)) ++present;
    } else if (new_ids.stand_in_for(test)) {
      ++present;
    } else if (const std::string file = file_of(test.path, test.source); sorted_contains(run.change.paths, file)) {
      if (sorted_contains(run.change.deleted, file) || has_run(file)) continue;
    }
    ++expected;
  }
  return expected == 0 ? 1 : static_cast<double>(present) / static_cast<double>(expected);
}

bool matches_earlier_full_runs(const Run& run, const Build& build, const History& history) {
  const auto index = history.flavor_index(run.flavor);
  if (!index || history.flavors[*index].full_runs.empty()) return true;
  const FlavorHistory& flavor = history.flavors[*index];
  if (flavor.short_runs >= k_short_runs_to_shrink &&
      build.position - flavor.full_runs.back().position > k_time_to_shrink) {
    return true;
  }
  const double needed = run.subsets.empty() ? k_whole_share : k_whole_share_with_candidates;
  const auto own = last_full_run_on(flavor, build.line());
  return (own != 0 && share_covered(run, history, *index, own) >= needed) ||
         share_covered(run, history, *index, last_full_runs_of_all(flavor)) >= needed;
}

// A file without results is proven to hold no tests only if the runner finished, and every result matched a candidate.
std::vector<TestPath> files_without_tests(const Run& run) {
  if (run.never_reported.empty() || !run.complete) return {};
  std::vector<TestPath> candidates;
  for (const auto& subset : run.subsets) {
    // A failure may have stopped the runner without a sign in the report, unless its last test passed.
    const auto handed = subset.plan->paths(subset.handed);
    const auto last = std::ranges::find_if(handed.rbegin(), handed.rend(),
                                           [&](const TestPath& test) { return run.find(test) != nullptr; });
    if (run.cases.failed > 0 && (last == handed.rend() || run.find(*last)->outcome != Outcome::passed)) return {};
    append(candidates, subset.plan->paths(subset.plan->all()));
  }
  sort_unique(candidates);
  const auto is_stray = [&](const TestOutcome& test) { return candidate_of(candidates, test.path) == nullptr; };
  return std::ranges::any_of(run.tests, is_stray) ? std::vector<TestPath>() : run.never_reported;
}

}  // namespace

RunScope scope_of(const Run& run, const Build& build, const History& history) {
  // The verdict does not require a file that has never had a result. But if such a file is named like a test, the run
  // is not full without it.
  const bool lacks_a_file = std::ranges::any_of(
      run.never_reported, [&](const TestPath& file) { return !file.may_be_helper() && !history.index_of(file); });
  const bool is_partial = run.left_out || !run.complete || lacks_a_file;
  const bool ran = run.cases.skipped < run.cases.cases;
  return {.is_partial = is_partial,
          .full = !is_partial && ran && (run.whole_suite || matches_earlier_full_runs(run, build, history)),
          .files_without_tests = files_without_tests(run)};
}

std::vector<TestPath> known_tests(const History& history, std::string_view line,
                                  const std::optional<std::string>& flavor) {
  const auto wanted = flavor ? history.flavor_index(*flavor) : std::nullopt;
  std::vector<std::uint64_t> reference;
  reference.reserve(history.flavors.size());
  for (const auto& each : history.flavors)
    reference.push_back(std::max<std::uint64_t>(1, last_full_run_on(each, line)));
  const auto line_hash = stable_hash(line);
  std::vector<TestPath> paths;
  for (const auto& test : history.tests()) {
    const auto current = [&](const FlavorStats& stats) {
      if (wanted && stats.flavor != wanted) return false;
      return (stats.in_full_runs & reference[stats.flavor]) != 0 || stats.last_line == line_hash ||
             history.flavors[stats.flavor].full_runs.empty();
    };
    if (std::ranges::any_of(test.flavors, current)) paths.push_back(test.path);
  }
  sort_unique(paths);
  return paths;
}

}  // namespace smart_tests
