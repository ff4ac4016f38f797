#include "predict/coverage.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/digest.h"
#include "base/sorted.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Tests come and go, so a full run need not hold every last one. Candidates vouch for themselves, and need only be
// told from one shard's own list.
constexpr double k_whole_share = 0.95;
constexpr double k_whole_share_with_candidates = 0.81;
constexpr std::size_t k_lines_compared = 5;
// A suite that has fallen short for this long has shrunk.
constexpr std::uint32_t k_short_runs_to_shrink = 5;
constexpr std::int64_t k_time_to_shrink = std::int64_t{14} * 24 * 3600 * 1000;

// The bit of `FlavorStats::in_full_runs` for the last full run on a branch, or 0.
std::uint64_t last_full_run_on(const FlavorHistory& flavor, std::string_view line) {
  for (std::size_t age = 0; age < std::min<std::size_t>(64, flavor.full_runs.size()); ++age) {
    if (flavor.full_runs[flavor.full_runs.size() - 1 - age].line == line) return std::uint64_t{1} << age;
  }
  return 0;
}

// The bits of the last full runs of the latest few branches. A test in all of them is no one branch's own.
std::uint64_t last_full_runs_of_all(const FlavorHistory& flavor) {
  std::set<std::string_view> lines;
  std::uint64_t bits = 0;
  for (auto run = flavor.full_runs.rbegin(); run != flavor.full_runs.rend() && lines.size() < k_lines_compared; ++run) {
    if (lines.insert(run->line).second) bits |= last_full_run_on(flavor, run->line);
  }
  return bits;
}

std::string file_of(const TestPath& path, const std::string& source) {
  return source.empty() ? path.file() : source;
}

// The share that `run` holds of the tests that were in all the full runs of `bits`.
double share_covered(const Run& run, const History& history, FlavorIndex flavor, std::uint64_t bits) {
  std::vector<std::string> files_run;
  std::size_t expected = 0;
  std::size_t present = 0;
  for (const auto& test : history.tests()) {
    const FlavorStats* stats = test.in(flavor);
    if (stats == nullptr || (stats->in_full_runs & bits) != bits) continue;
    if (const TestOutcome* result = run.find(test.path)) {
      if (result->outcome != Outcome::skipped || test.skipped) ++present;
    } else if (const std::string file = file_of(test.path, test.source); sorted_contains(run.change.paths, file)) {
      if (files_run.empty()) {
        for (const auto& ran : run.tests) files_run.push_back(file_of(ran.path, ran.source));
        sort_unique(files_run);
      }
      if (sorted_contains(run.change.deleted, file) || sorted_contains(files_run, file)) continue;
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

// Holds the candidates of a run's subsets against its results.
class CandidateCheck {
 public:
  CandidateCheck(const Run& run, const History& history, const Altitude& altitude)
      : run_(run), history_(history), altitude_(altitude) {
    for (const auto& subset : run.subsets) {
      plans_.insert(subset.plan.get());
      const auto ran = [&](Rank rank) { return result_of(subset.plan->tests[rank].path) != nullptr; };
      if (std::ranges::none_of(subset.handed, ran)) continue;
      answered_.push_back(&subset);
      for (const Rank rank : subset.handed) handed_.insert(subset.plan->tests[rank].path.text());
    }
  }

  [[nodiscard]] bool all_ran() const {
    return std::ranges::all_of(plans_, [&](const Plan* plan) {
      return std::ranges::all_of(plan->tests, [&](const RankedTest& test) { return accounted_for(test); });
    });
  }

  // Silence proves that a candidate holds no tests only if the runner got through, and every result found its place.
  [[nodiscard]] std::vector<TestPath> hollow() const {
    std::vector<TestPath> silent;
    for (const Subset* subset : answered_) append(silent, silent_in(*subset));
    if (silent.empty() || run_.lost_reports || has_stray_results()) return {};
    sort_unique(silent);
    return silent;
  }

 private:
  [[nodiscard]] const TestOutcome* result_of(const TestPath& candidate) const {
    if (candidate.depth() >= altitude_.depth) return run_.find(altitude_.test_of(candidate));
    if (const TestOutcome* own = run_.find(candidate)) return own;
    const auto below = TestPath::from_canonical(candidate.text() + "#");
    const auto found = std::ranges::lower_bound(run_.tests, below, {}, &TestOutcome::path);
    return found != run_.tests.end() && found->path.text().starts_with(below.text()) ? &*found : nullptr;
  }

  [[nodiscard]] const TestStats* past_of(const TestPath& candidate) const {
    const auto index = history_.index_of(candidate, run_.change);
    return index && history_.tests()[*index].has_results() ? &history_.tests()[*index] : nullptr;
  }

  [[nodiscard]] bool accounted_for(const RankedTest& candidate) const {
    const TestOutcome* result = result_of(candidate.path);
    // Nearly all end here, which spares a large suite the other look-ups.
    if (result != nullptr && result->outcome != Outcome::skipped && candidate.path.depth() <= altitude_.depth)
      return true;
    const TestStats* past = past_of(candidate.path);
    if (handed_.contains(candidate.path.text())) {
      return result != nullptr ||
             (past == nullptr && (candidate.path.may_be_helper() || history_.index_of(candidate.path)));
    }
    if (result == nullptr) return candidate.priority == Priority::hollow || candidate.priority == Priority::excluded;
    if (candidate.path.depth() > altitude_.depth) return false;
    // Some runners report what a filter left out as skipped.
    return past != nullptr && past->skipped;
  }

  [[nodiscard]] std::vector<TestPath> silent_in(const Subset& subset) const {
    if (std::ranges::all_of(subset.handed,
                            [&](Rank rank) { return result_of(subset.plan->tests[rank].path) != nullptr; }))
      return {};
    std::vector<TestPath> silent;
    bool known_test_came_last = false;
    bool failed = false;
    for (const Rank rank : subset.handed) {
      const TestPath& candidate = subset.plan->tests[rank].path;
      const TestOutcome* result = result_of(candidate);
      const bool known = past_of(candidate) != nullptr;
      if (result == nullptr && known) return {};
      if (result == nullptr && !history_.index_of(candidate)) silent.push_back(candidate);
      if (result != nullptr) known_test_came_last = known && result->outcome == Outcome::passed;
      failed |= result != nullptr && result->outcome == Outcome::failed;
    }
    // A runner may have stopped at the first failure.
    return failed && !known_test_came_last ? std::vector<TestPath>() : silent;
  }

  [[nodiscard]] bool has_stray_results() const {
    std::vector<TestPath> candidates;
    for (const Plan* plan : plans_) append(candidates, plan->paths(plan->all()));
    sort_unique(candidates);
    return std::ranges::any_of(run_.tests,
                               [&](const auto& test) { return candidate_of(candidates, test.path) == nullptr; });
  }

  const Run& run_;
  const History& history_;
  const Altitude& altitude_;
  std::unordered_set<const Plan*> plans_;
  std::vector<const Subset*> answered_;
  std::unordered_set<std::string_view> handed_;
};

}  // namespace

Coverage coverage_of(const Run& run, const Build& build, const History& history, const Altitude& altitude) {
  const CandidateCheck check(run, history, altitude);
  const bool cut = !check.all_ran();
  const bool sound = !run.lost_reports &&
                     std::ranges::any_of(run.tests, [](const auto& test) { return test.outcome != Outcome::skipped; });
  return {.cut = cut,
          .full = !cut && sound && (run.whole_suite || matches_earlier_full_runs(run, build, history)),
          .hollow = check.hollow()};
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
