#include "execute/calibration_run.h"

#include <re2/re2.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <ranges>
#include <set>

#include "base/sections.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/commit_log.h"
#include "checkout/git_objects.h"
#include "checkout/source_files.h"
#include "execute/rehearsal.h"
#include "faults/mutations.h"
#include "predict/fault_ranking.h"
#include "predict/rehearsals.h"
#include "select/confidence.h"
#include "service/lookup.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/separate_process.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_commits = 1000;
constexpr Micros k_full_runs_to_spend = 10;
// A rehearsal starts the runner several times, so ten runs of a short suite would pay for only a few.
constexpr Micros k_least_time = 180 * k_second;
// Easier kinds of fault only make up the number that 95% needs. More of the hardest kind still improve the cut.
constexpr std::size_t k_enough_breaks = 20;
constexpr std::size_t k_most_breaks = 120;
constexpr std::size_t k_most_mutated_files = 100;

std::vector<PastChange> read_changes(const Git& git, const std::string& head) {
  const std::string listing =
      git.require({"rev-list", "--first-parent", fmt::format("--max-count={}", k_most_commits), head, "--"});
  const auto hashes = lines_of(listing);
  return past_changes(read_commits(git, std::vector<std::string>(hashes.begin(), hashes.end())));
}

Scenery scenery_of(Context& context, const ScratchCheckout& checkout, const std::string& home) {
  Scenery scenery{.checkout = checkout,
                  .folder = context.workspace().folder,
                  .home = home,
                  .arguments = context.arguments(),
                  .settings = context.settings(),
                  .python_roots = checkout.python_roots()};
  std::vector commands{&scenery.arguments.positionals};
  for (auto& [profile, run] : scenery.settings.runs)
    append(commands, {&run.command, &run.arguments, &run.list, &run.paths, &run.reports});
  for (auto* words : commands) {
    for (auto& word : *words) word = checkout.redirected(word);
  }
  return scenery;
}

// Such an install would leave the user's Python environment with faulty code, or pointing at a folder that is gone.
void refuse_installs_outside(const std::string& setup, const Workspace& workspace) {
  static const RE2 k_install(R"((?:^|[\s;&|(])(\S*(?:pip[\d.]*|python[\d.]*|maturin|poetry|pdm)) )"
                             R"((?:-m pip |setup\.py )?(?:install|develop)\b)");
  std::string program;
  if (!RE2::PartialMatch(setup, k_install, &program) || setup.contains("bin/activate")) return;
  const std::string place = program.contains('/') ? program : environment("VIRTUAL_ENV");
  const bool is_relative = !place.empty() && !contains(std::string_view("/~$"), place.front());
  if (is_relative || place.starts_with(workspace.root + "/")) return;
  throw Error(
      "--setup would install altered code into a Python environment outside the scratch copy; give the copy one of its "
      "own, as in --setup 'python3 -m venv .venv && .venv/bin/pip install -e .' -- .venv/bin/pytest");
}

std::string outcome_text(const FaultFindings& findings) {
  constexpr std::array k_texts{"",
                               "showed no failure",
                               "no longer fits the code",
                               "does not build or load",
                               "gave no failure that is surely its own",
                               "did not finish, and was ended"};
  const Fault& fault = findings.fault;
  if (fault.outcome != FaultOutcome::broke) return k_texts.at(static_cast<std::size_t>(fault.outcome));
  const FaultRanking& ranking = fault.traced.failures.empty() ? fault.untraced : fault.traced;
  return fmt::format("broke {}, within the first {:.0f}% of the test time", findings.test,
                     std::max(1.0, 100 * work_share_at(ranking, best_lift(ranking, {}))));
}

class Calibrator {
 public:
  Calibrator(Context& context, const CalibrationOrder& order, const std::string& head)
      : context_(context),
        order_(order),
        head_(head),
        earlier_(context.service().selection.calibrations(order.suite)),
        changes_(read_changes(Git(context.workspace().root), head)),
        code_(busiest_code(files_at(head), changes_)),
        checkout_(context.workspace(), folder_for_the_copy()),
        scenery_(scenery_of(context, checkout_, scratch_.path())),
        calibration_{.uid = new_uid(), .suite = order.suite} {}

  void run() {
    if (!prove_the_stage()) return;
    recall_earlier_faults();
    say(fmt::format("Rehearsing for about {}. Stop at any time; the next call goes on from there.",
                    format_duration(budget_)));
    const bool has_used_the_past = !wants(FaultKind::without_tests) || rehearse_the_past();
    for (const FaultKind kind : {FaultKind::undone, FaultKind::part}) rehearse_today(recipes_of(kind, changes_));
    if (!order_.only_kind && (!has_used_the_past || breaks_ >= breaks_needed(0.9))) return;
    if (wants(FaultKind::mutation) && !order_.only_kind)
      say("The history gives too few faults, so mutations are added.");
    rehearse_today(mutations());
  }

 private:
  [[nodiscard]] std::vector<std::string> files_at(const std::string& commit) const {
    const GitTree tree(Git(context_.workspace().root), commit);
    std::vector<std::string> files;
    for (const auto& entry : tree.entries()) files.emplace_back(entry.path);
    return files;
  }

  std::string folder_for_the_copy() {
    scratch_.remove_even_if_killed();
    const std::string folder = scratch_.new_path("copy");
    std::filesystem::create_directory(folder);
    return folder;
  }

  [[nodiscard]] Micros spent() const { return stopwatch() - started_at_; }
  [[nodiscard]] static bool is_stopped() { return Supervisor::signal_received() != 0; }

  [[nodiscard]] bool wants(FaultKind kind) const {
    const bool is_filler = kind != FaultKind::without_tests && !order_.only_kind;
    return kind == order_.only_kind.value_or(kind) && breaks_ < (is_filler ? k_enough_breaks : k_most_breaks) &&
           spent() < budget_ && !is_stopped();
  }

  [[nodiscard]] bool is_new(const FaultRecipe& recipe) const {
    return !known_.contains(recipe.id()) && !known_.contains(recipe.change.commit);
  }

  // Gives nothing if the work did not come to its end.
  template <typename Work>
  std::optional<std::invoke_result_t<Work>> apart(const Work& work, std::optional<Micros> time = std::nullopt) {
    const std::string file = scratch_.path() + "/findings";
    last_end_ = work_apart(log(), [&] { write_file(file, pack_section("findings", work())); }, time);
    if (last_end_ != WorkEnd::done) return std::nullopt;
    return SectionReader(bytes_if_any(file)).get<std::invoke_result_t<Work>>("findings");
  }

  [[nodiscard]] std::string log() const { return scratch_.path() + "/log"; }

  void show_end_of_log() const {
    const std::string text = bytes_if_any(log());
    auto lines = lines_of(text);
    keep_last(lines, 30);
    for (const auto line : lines) say(fmt::format("  {}", line));
  }

  std::optional<FullRunFindings> make_full_run(const std::string& commit, std::optional<Micros> time = std::nullopt) {
    say(fmt::format("Running all tests of commit {:.10} in a scratch copy", commit));
    return apart([&] { return run_in_full(scenery_, commit); }, time);
  }

  // Returns false if it was stopped.
  bool prove_the_stage() {
    if (code_.empty()) throw Error("commit {:.10} has no source code besides tests, so no fault can be made", head_);
    const auto full = make_full_run(head_, order_.time);
    if (is_stopped()) return false;
    if (last_end_ == WorkEnd::ended) throw Error("--time has left no room for even one full run");
    if (!full || !full->problem.empty()) {
      show_end_of_log();
      throw Error("in the scratch copy {}; if the tests need a build, name its command with --setup",
                  full ? full->problem : "the tests cannot be run");
    }
    scenery_.full_run = full->elapsed;
    scenery_.build = full->build;
    calibration_.sketch = full->sketch;
    budget_ = order_.time.value_or(std::max(k_least_time, k_full_runs_to_spend * (full->build + full->elapsed)));
    // Tests that hang have noticed too.
    const auto is_seen = apart([&] { return tests_see_the_code(scenery_, head_, code_); });
    if (last_end_ == WorkEnd::failed) {
      show_end_of_log();
      throw Error("the control, which shows that the tests see the scratch copy, cannot be run");
    }
    if (is_seen == false) {
      throw Error(
          "the tests pass even when the source in the scratch copy is ruined, so they use an installed or stale build; "
          "name a command that builds the current folder with --setup");
    }
    return !is_stopped();
  }

  void note(const Fault& fault) {
    known_.insert(fault.id);
    if (fault.outcome != FaultOutcome::broke) return;
    ++breaks_;
    if (!fault.commit.empty()) known_.insert(fault.commit);
  }

  void recall_earlier_faults() {
    for (const auto& calibration : earlier_) {
      if (age_of(calibration, calibration_.sketch) >= k_age_to_renew) continue;
      for (const auto& fault : calibration.faults) note(fault);
    }
    if (breaks_ > 0) say(fmt::format("Adding to {} that broke a test before", counted(breaks_, "fault")));
  }

  void rehearse_one(const FaultRecipe& recipe, const std::string& full_run) {
    auto findings = apart([&] {
                      return rehearse(scenery_, recipe, full_run, unreliable_);
                    }).value_or(FaultFindings{.fault = {.outcome = FaultOutcome::hung}, .unreliable = unreliable_});
    if (is_stopped()) return;
    if (last_end_ == WorkEnd::failed) {
      warn(fmt::format("{} cannot be rehearsed: {}", recipe.describe(), after_last(trim(bytes_if_any(log())), "\n")));
      return;
    }
    unreliable_ = findings.unreliable;
    Fault& fault = findings.fault;
    fault.id = recipe.id();
    fault.kind = recipe.kind;
    fault.commit = recipe.change.commit;
    note(calibration_.faults.emplace_back(fault));
    if (fault.outcome == FaultOutcome::misfit) return;
    context_.service().selection.record_calibration(calibration_);
    say(fmt::format("[{}, {} caught] {} {}", format_duration(spent()), counted(breaks_, "fault"), recipe.describe(),
                    outcome_text(findings)));
  }

  // Each period of the past gets a full run of its own, so that no ranking knows anything from after its commit.
  // Returns false if time has cut it short.
  bool rehearse_the_past() {
    auto recipes = recipes_of(FaultKind::without_tests, changes_);
    std::erase_if(recipes, [&](const FaultRecipe& recipe) { return !is_new(recipe); });
    // Old traces make a ranking worse than it would have been, and fresh ones cost a full run.
    const auto span = static_cast<std::size_t>(std::clamp<Micros>(3 * scenery_.full_run / k_second, 30, 120));
    const auto goes_on = [&](Micros more_time) {
      // The last part of the time is kept for quicker kinds of fault, unless these are enough for a cut.
      const bool may_use_all = order_.only_kind || breaks_ >= breaks_needed(0.9);
      return wants(FaultKind::without_tests) && spent() + more_time < (may_use_all ? budget_ : budget_ * 7 / 10);
    };
    for (int failures_in_a_row = 0; !recipes.empty() && failures_in_a_row < 3;) {
      if (!goes_on(3 * scenery_.full_run / 2)) return false;
      const auto period = take_period(recipes, span);
      const std::string& start = period.front().change.parent;
      const auto full = make_full_run(start);
      if (is_stopped()) return false;
      if (!full || !full->problem.empty()) {
        say(fmt::format("Passing over {} after {:.10}, where {}", counted(period.size(), "commit"), start,
                        full ? full->problem : "the tests did not finish"));
        ++failures_in_a_row;
        continue;
      }
      failures_in_a_row = 0;
      for (const auto& recipe : period) {
        if (!goes_on(0)) return false;
        rehearse_one(recipe, start);
      }
    }
    return true;
  }

  void rehearse_today(std::span<const FaultRecipe> recipes) {
    for (const auto& recipe : recipes) {
      if (wants(recipe.kind) && is_new(recipe)) rehearse_one(recipe, head_);
    }
  }

  // The files take turns.
  [[nodiscard]] std::vector<FaultRecipe> mutations() const {
    std::map<std::size_t, std::vector<FaultRecipe>> by_turn;
    BlobBatch blobs;
    for (const auto& file : code_ | std::views::take(k_most_mutated_files)) {
      blobs.add(head_ + ":" + file, [&](std::string_view text) {
        std::size_t turn = 0;
        for (auto& version :
             mutations_of(file, text, 1 + (2 * k_most_breaks / std::min(code_.size(), k_most_mutated_files))))
          by_turn[turn++].push_back({.kind = FaultKind::mutation, .file = file, .text = std::move(version)});
      });
    }
    blobs.read(Git(context_.workspace().root), k_largest_source);
    std::vector<FaultRecipe> recipes;
    for (const auto& [turn, some] : by_turn) append(recipes, some);
    return recipes;
  }

  Context& context_;
  const CalibrationOrder& order_;
  Micros started_at_ = stopwatch();
  std::string head_;
  std::vector<Calibration> earlier_;
  std::vector<PastChange> changes_;
  std::vector<std::string> code_;
  ScratchFolder scratch_;
  ScratchCheckout checkout_;
  Scenery scenery_;
  Calibration calibration_;
  Micros budget_ = 0;
  WorkEnd last_end_ = WorkEnd::done;
  std::set<std::string> known_;  // The ids of the faults that have been tried, and the commits that have given a break.
  std::size_t breaks_ = 0;
  std::vector<TestPath> unreliable_;
};

}  // namespace

void calibrate(Context& context, const CalibrationOrder& order) {
  const Workspace& workspace = context.workspace();
  const auto head = workspace.in_git ? Git(workspace.root).commit("HEAD") : std::nullopt;
  if (!head)
    throw Error("`calibrate` makes its faults from commits, and this folder is in no Git repository that has one");
  const Git git(workspace.root);
  if (git.is_partial()) throw Error("this is a partial clone, which lacks old code: use a whole clone for `calibrate`");
  if (git.is_shallow())
    warn("this is a shallow clone, and better faults come from more history: `git fetch --unshallow`");
  if (context.dry_run()) {
    const auto recipes = recipes_of(FaultKind::without_tests, read_changes(git, *head));
    say(fmt::format("Would start with {} that rewrote tests", counted(recipes.size(), "commit")));
    return;
  }
  refuse_installs_outside(context.arguments().value("--setup").value_or(""), workspace);
  // A key that may only read is refused now, and not after the first rehearsal.
  context.service().selection.record_calibration({.uid = new_uid(), .suite = order.suite});
  const Supervisor supervisor(SIGTERM);
  Calibrator(context, order, *head).run();
}

}  // namespace smart_tests
