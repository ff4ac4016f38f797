#include "execute/rehearsal.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/runner_names.h"
#include "predict/fault_ranking.h"
#include "predict/rehearsals.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_failures_checked = 8;
constexpr double k_first_batch = 0.02;

std::optional<std::string> commit_of(const ScratchCheckout& checkout, const FaultRecipe& recipe,
                                     const std::string& base) {
  const PastChange& change = recipe.change;
  if (recipe.kind == FaultKind::mutation)
    return checkout.commit_text(base, {&recipe.file, 1}, recipe.text, recipe.id());
  if (recipe.kind == FaultKind::without_tests)
    return checkout.commit_patch(base, checkout.diff(change.parent, change.commit, change.others), recipe.id());
  auto code = change.others;
  std::erase_if(code, [](const std::string& path) { return !is_product_code(path); });
  const std::string undoing = checkout.diff(change.commit, change.parent, code);
  return checkout.commit_patch(base, recipe.kind == FaultKind::part ? one_hunk_of(undoing, change.commit) : undoing,
                               recipe.id());
}

// The search for a fault's first failure, in the order of its ranking.
class Search {
 public:
  Search(Stage& stage, const RankedChange& ranked, std::vector<TestPath>& unreliable)
      : stage_(stage), ranked_(ranked), plan_(*ranked.subset.plan), unreliable_(unreliable), order_(plan_.all()) {
    // A test that is selected in any case says nothing of the cut. One that failed in the full run is among those.
    std::erase_if(order_, [&](Rank rank) {
      return plan_.tests[rank].priority != Priority::normal || sorted_contains(unreliable, plan_.tests[rank].path);
    });
    std::ranges::stable_sort(order_, {}, [&](Rank rank) { return plan_.traced_score(rank); });
  }

  [[nodiscard]] bool has_loaded() const { return has_loaded_; }
  // Best first.
  [[nodiscard]] Ranks failures() const { return among(failed_); }

  // `tests` is sorted.
  void try_tests(std::span<const TestPath> tests) { run(among(tests)); }

  // Runs ever larger batches up to the first failure.
  void go_to_first_failure() {
    Micros size = std::max(plan_.speed.start,
                           static_cast<Micros>(k_first_batch * static_cast<double>(plan_.expected_time(plan_.all()))));
    const auto has_failed = [&](Rank rank) { return sorted_contains(failed_, plan_.tests[rank].path); };
    for (auto next = order_.begin(); has_loaded_; size *= 3) {
      const auto end = std::ranges::find_if(order_, has_failed);
      if (next >= end) return;
      Ranks batch;
      PaidLoads paid(plan_.loads);
      for (Micros spent = 0; next < end && spent <= size; ++next) {
        if (sorted_contains(tried_, *next)) continue;
        batch.push_back(*next);
        spent += plan_.tests[*next].expected + paid.pay(plan_.tests[*next].load);
      }
      run(batch);
    }
  }

  // Keeps the best failures that come again, and that do not come on the commit `base`.
  void check_failures(const std::string& base) {
    Ranks checked = failures();
    checked.resize(std::min(checked.size(), k_failures_checked));
    const auto keep = [&](std::vector<TestPath> Results::* wanted) {
      // Where tests have been seen to be flaky, one look is not enough.
      for (int look = 0; look < (unreliable_.empty() ? 1 : 2) && !checked.empty(); ++look) {
        const Results results = stage_.run(ranked_, checked);
        std::erase_if(checked, [&](Rank rank) {
          const bool is_as_wanted = sorted_contains(results.*wanted, plan_.tests[rank].path);
          if (!is_as_wanted && results.has_loaded) unreliable_.push_back(plan_.tests[rank].path);
          return !is_as_wanted;
        });
      }
    };
    keep(&Results::failed);
    stage_.check_out(base);
    if (!checked.empty() && !stage_.build()) checked.clear();
    keep(&Results::passed);
    sort_unique(unreliable_);
    failed_ = plan_.paths(checked);
    sort_unique(failed_);
  }

 private:
  [[nodiscard]] Ranks among(std::span<const TestPath> tests) const {
    Ranks ranks = order_;
    std::erase_if(ranks, [&](Rank rank) { return !sorted_contains(tests, plan_.tests[rank].path); });
    return ranks;
  }

  void run(const Ranks& ranks) {
    if (ranks.empty()) return;
    const Results results = stage_.run(ranked_, ranks);
    has_loaded_ = results.has_loaded;
    append(failed_, results.failed);
    sort_unique(failed_);
    // A runner may also run what a test depends on.
    failed_ = plan_.paths(failures());
    sort_unique(failed_);
    append(tried_, ranks);
    sort_unique(tried_);
  }

  Stage& stage_;
  const RankedChange& ranked_;
  const Plan& plan_;
  std::vector<TestPath>& unreliable_;
  Ranks order_;
  Ranks tried_;  // Sorted, as is the next.
  std::vector<TestPath> failed_;
  bool has_loaded_ = true;
};

// The tests that the commit's own edits to tests reach. Trying those tells cheaply whether a fault breaks anything,
// wherever the ranking has put them. It gives nothing if there is no telling which they are.
std::optional<std::vector<TestPath>> suspects_of(Stage& stage, const ScratchCheckout& checkout,
                                                 const PastChange& change) {
  if (change.tests.empty()) return std::nullopt;
  const auto edits =
      checkout.commit_patch(change.parent, checkout.diff(change.parent, change.commit, change.tests), "Tests");
  if (!edits) return std::nullopt;
  const auto plan = stage.rank(*edits, change.parent).subset.plan;
  Ranks edited = plan->all();
  std::erase_if(edited, [&](Rank rank) {
    return plan->tests[rank].priority != Priority::urgent || plan->tests[rank].relevance < 1;
  });
  Ranks reached = plan->all();
  std::erase_if(reached, [&](Rank rank) { return plan->tests[rank].is_unaffected && !sorted_contains(edited, rank); });
  // An edit to a helper may reach most tests, and running those would cost as much as many other faults.
  const bool is_narrow = 4 * plan->expected_time(reached) < plan->expected_time(plan->all());
  if (!is_narrow && edited.empty()) return std::nullopt;
  auto suspects = plan->paths(is_narrow ? reached : edited);
  sort_unique(suspects);
  return suspects;
}

FaultOutcome play(const Scenery& scenery, const FaultRecipe& recipe, const std::string& full_run,
                  FaultFindings& findings) {
  const std::string& base = recipe.kind == FaultKind::without_tests ? recipe.change.parent : full_run;
  const auto commit = commit_of(scenery.checkout, recipe, base);
  if (!commit) return FaultOutcome::misfit;
  Stage stage(scenery, full_run, *commit);
  if (!stage.build() || !stage.list()) return FaultOutcome::unloadable;
  const RankedChange ranked = stage.rank(*commit, base);
  const Plan& plan = *ranked.subset.plan;
  Search search(stage, ranked, findings.unreliable);
  const auto suspects = suspects_of(stage, scenery.checkout, recipe.change);
  if (suspects) search.try_tests(*suspects);
  if (!suspects || !search.failures().empty()) search.go_to_first_failure();
  if (!search.has_loaded()) return FaultOutcome::unloadable;
  if (search.failures().empty()) return FaultOutcome::harmless;
  search.check_failures(base);
  auto failed = plan.paths(search.failures());
  if (failed.empty()) return FaultOutcome::unreliable;

  findings.test = runner_spelling(failed.front());
  sort_unique(failed);
  if (!plan.traces.empty()) findings.fault.traced = ranking_of_fault(plan, ranked.change, failed);
  const RankedChange untraced = plan.traces.empty() ? ranked : stage.rank(*commit, base, false);
  findings.fault.untraced = ranking_of_fault(*untraced.subset.plan, untraced.change, failed);
  return FaultOutcome::broke;
}

}  // namespace

FullRunFindings run_in_full(const Scenery& scenery, const std::string& commit) {
  Stage stage(scenery, commit, commit);
  const Micros start = stopwatch();
  if (!stage.build()) return {.problem = "the --setup command fails"};
  FullRunFindings findings{.build = stopwatch() - start};
  if (!stage.list(true)) return {.problem = "the tests cannot be listed, or give no results"};
  const auto counts = stage.run_and_learn(stage.rank(commit, commit));
  findings.elapsed = stopwatch() - start - findings.build;
  if (!counts) return {.problem = "the runner stops before it has run all tests"};
  if (counts->passed <= counts->failed)
    return {.problem = fmt::format("only {} of {} pass", counts->passed, counted(counts->cases, "case"))};
  // The listing for a subset is stricter. If it fails here, every fault would seem not to load.
  if (counts->failed > 0 && !stage.list()) return {.problem = "some tests do not build or load"};
  const auto plan = stage.rank(commit, commit).subset.plan;
  findings.sketch = sketch_of(plan->paths(plan->all()), now());
  add_costs(*plan, findings.sketch);
  return findings;
}

bool tests_see_the_code(const Scenery& scenery, const std::string& commit, std::span<const std::string> files) {
  const std::string broken = scenery.checkout.commit_text(commit, files, ")( This is no code.\n", "Control");
  Stage stage(scenery, commit, broken);
  if (!stage.build() || !stage.list()) return true;
  const RankedChange ranked = stage.rank(commit, commit);
  const Plan& plan = *ranked.subset.plan;
  Ranks green = plan.all();
  std::erase_if(green, [&](Rank rank) { return plan.tests[rank].failed_at != 0 || !plan.tests[rank].has_results; });
  const Results results = stage.run(ranked, green, true);
  return !results.has_loaded || !results.failed.empty();
}

FaultFindings rehearse(const Scenery& scenery, const FaultRecipe& recipe, const std::string& full_run,
                       std::vector<TestPath> unreliable) {
  FaultFindings findings{.unreliable = std::move(unreliable)};
  findings.fault.outcome = play(scenery, recipe, full_run, findings);
  return findings;
}

}  // namespace smart_tests
