#include "cli/subset_request.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "cli/output/subset_output.h"
#include "cli/steering_options.h"
#include "cli/values.h"
#include "domain/file_names.h"
#include "execute/context.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr const char* k_previous = "--get-tests-from-previous-sessions";
constexpr const char* k_guess = "--get-tests-from-guess";

void check_conflicts(const Arguments& arguments) {
  arguments.forbid_with(k_guess, {k_previous});
  arguments.forbid_with("--since", {"--use-case"});
  arguments.forbid_with("--input-snapshot-id", {k_guess, k_previous, "--since"});
  arguments.forbid_with("--split", {"--bin", "--rest", "--print-input-snapshot-id"});
  arguments.forbid_with(
      "--print-input-snapshot-id",
      {"--target", "--time", "--confidence", "--rest", "--bin", "--same-bin", k_guess, k_previous,
       "--output-exclusion-rules", "--non-blocking", "--goal-spec", "--ignore-new-tests", "--ignore-flaky-tests-above",
       "--prioritize-tests-failed-within-hours", "--prioritized-tests-mapping"});
}

Policy policy_of(const Arguments& arguments) {
  Policy policy{.goal = goal_of(arguments),
                .force_all = environment_flag("SMART_TESTS_RUN_ALL"),
                .allow_empty = arguments.has("--allow-empty")};
  policy.observation = arguments.has("--observation");
  const std::string mode = choice_of(arguments, "--fallback-mode", {"run-all", "stop", "random-sample"});
  const auto sample = arguments.parsed("--fallback-sampling-target", parse_percent);
  if (mode == "random-sample" && !sample) throw Error("--fallback-mode random-sample needs --fallback-sampling-target");
  if (mode != "random-sample" && sample) throw Error("--fallback-sampling-target needs --fallback-mode random-sample");
  if (mode == "stop") policy.fallback = Fallback::stop;
  if (sample) policy.fallback = Fallback::random_sample;
  policy.sample_share = sample.value_or(0);
  return policy;
}

std::vector<TestPath> guessed_tests(const Profile& profile, const Workspace& workspace) {
  if (!profile.selects_files) throw Error("{} finds files, which the {} profile cannot select", k_guess, profile.name);
  const std::string here = path_in(workspace.folder, "");
  std::vector<TestPath> tests;
  for (const auto& file : workspace.tracked_files()) {
    const bool runnable = profile.name != "pytest" || file.ends_with(".py");
    if (runnable && file.starts_with(here) && looks_like_test_file(file) && is_file(workspace.absolute(file)))
      tests.push_back(TestPath::of_file(file));
  }
  return tests;
}

}  // namespace

std::vector<OptionSpec> selection_options() {
  auto options = goal_options();
  append(options, steering_options());
  append(options, bin_options());
  append(options, {{"--fallback-mode", "MODE", "With too little evidence: run-all, stop or random-sample (run-all)"},
                   {"--fallback-sampling-target", "PERCENT", "The share of tests, by count, for random-sample"},
                   {"--since", "REF", "Test the change since this commit or branch"},
                   {"--use-case", "KIND", "Test the change of one-commit, feature-branch or recurring"},
                   {"--print-input-snapshot-id", "", "Freeze the ranking for workers, and print its id"},
                   {"--input-snapshot-id", "ID", "Use a frozen ranking; or @FILE"}});
  return options;
}

SubsetRequest request_of(Context& context, const Profile& profile, SubsetContext& names,
                         std::optional<Listing> listing) {
  const Arguments& arguments = context.arguments();
  check_conflicts(arguments);
  SubsetRequest request{
      .runner = profile.name,
      .job = context.ci().job,
      .policy = policy_of(arguments),
      .id_only = arguments.has("--print-input-snapshot-id") || arguments.has("--split"),
      .snapshot = arguments.parsed("--input-snapshot-id", parse_subset_id),
      .use_case = choice_of(arguments, "--use-case", {"", "one-commit", "feature-branch", "recurring"}),
      .since = arguments.has("--since") ? arguments.required("--since") : ""};
  read_steering(context, request.policy.goal, request.steering);
  if (arguments.has(k_previous)) {
    request.source = CandidateSource::previous_sessions;
  } else if (arguments.has(k_guess)) {
    request.source = CandidateSource::guess;
    request.candidates = guessed_tests(profile, context.workspace());
    if (request.candidates.empty()) throw Error("{}: no tracked file here looks like a test", k_guess);
  } else if (!request.snapshot || listing) {
    if (!listing) listing = profile.list(names);
    if (listing->candidates.empty())
      throw Error("the list of tests is empty; `subset {} --help` says what it reads", profile.name);
    request.candidates = std::move(listing->candidates);
    request.unloadable = std::move(listing->unloadable);
    request.dependencies = std::move(listing->dependencies);
    request.listed_by_runner = listing->by_runner;
    if (listing->tags) request.rules = {.tags = std::move(*listing->tags), .tags_are_listed = true};
  }
  sort_unique(request.candidates);
  names.candidates = request.candidates;
  request.wanted = request.id_only ? AnswerDetail::no_tests : wanted_for(profile, names);
  request.split = split_of(profile, names);
  // Bins go by name where workers may get different plans: each may have its own store, or its own set of tests that
  // have not run yet. An embedded store cannot know whether other workers share it.
  const bool own_store = !request.snapshot && !context.is_client();
  if (request.split && arguments.has("--bin") && (own_store || request.steering.skip_already_run))
    request.split->division = Division::by_name;
  return request;
}

void print_snapshot(const SubsetAnswer& answer) {
  const Subset& subset = answer.subset;
  say(fmt::format("Snapshot {} of {}; change: {}", subset.id, counted(answer.totals().all.tests, "test"),
                  subset.plan->change));
  print(fmt::format("{}\n", subset.id));
}

}  // namespace smart_tests
