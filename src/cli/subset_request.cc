#include "cli/subset_request.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/change_under_test.h"
#include "checkout/repositories.h"
#include "cli/context.h"
#include "cli/source_maps.h"
#include "cli/steering_options.h"
#include "cli/subset_output.h"
#include "cli/values.h"
#include "domain/file_names.h"
#include "select/selection.h"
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

// Runners refuse a file that is gone. Where no file is there at all, the names are not this machine's to check.
std::vector<TestPath> previous_tests(Context& context, const Profile& profile, const SessionName& session) {
  auto tests = context.service().previous_tests(session, profile.depth);
  std::erase_if(tests, [&](const TestPath& test) { return !profile.can_select(test); });
  const auto gone = [&](const TestPath& test) {
    return !test.file().empty() && !is_file(context.workspace().absolute(test.file()));
  };
  if (!std::ranges::all_of(tests, gone)) std::erase_if(tests, gone);
  return tests;
}

std::vector<std::string> oddly_named_tests(std::span<const TestPath> candidates) {
  std::vector<std::string> files;
  for (const auto& test : candidates) {
    if (std::string file = test.file(); !file.empty() && !is_support_file(file) && !is_test_by_name(file))
      files.push_back(std::move(file));
  }
  sort_unique(files);
  return files;
}

// On a developer's machine the tests run on the checkout as it is now, which may have moved on from the build.
void describe_change(Context& context, const Session& session, SubsetRequest& request) {
  const Workspace& workspace = context.workspace();
  Build build = session.build;
  if (build.nameless()) {
    if (const auto head = workspace.in_git ? Git(workspace.root).commit("HEAD") : std::nullopt) {
      const Repository here{.commit = *head, .folder = ""};
      request.working_tree = *head + uncommitted_edits(workspace, {&here, 1}, context.ci()).digest;
    }
  } else if (auto current = context.ci().in_ci ? std::nullopt : as_checked_out(workspace, build, context.ci());
             current && current->code() != build.code()) {
    warn(
        fmt::format("the checkout has changed since build {} was recorded, and results will count for the old code: "
                    "record a new build",
                    build.name));
    build = std::move(*current);
    request.working_tree = build.code();
  }
  RangeRules rules = context.range_rules(session);
  rules.use_case = request.use_case;
  rules.since = request.since;
  ChangeUnderTest found = change_under_test(workspace, build, rules);
  if (!found.change.known && !context.ci().in_ci && !build.edits.paths.empty() && rules.use_case.empty() &&
      rules.since.empty() && context.arguments().command.front() == "run") {
    // A developer with no base to compare with is testing the edits.
    rules.since = "HEAD";
    found = change_under_test(workspace, build, rules);
  }
  const auto tests = oddly_named_tests(request.candidates);
  // `record session` has read the source already, unless the question is another now.
  const bool answered = session.change.source_read && tests.empty() && request.working_tree.empty() &&
                        found.change.paths == session.change.paths &&
                        found.change.base_commits == session.change.base_commits;
  request.change = answered ? session.change : context.with_relevance(std::move(found), tests);
  request.source_map = map_for_request(context, build, request, tests);
}

// Without the store nothing is known, not even what other workers were given, so bins are ignored.
SubsetAnswer answer_without_store(SubsetRequest request, const std::string& why) {
  if (request.policy.fallback == Fallback::stop) throw Error("{}; stopping, as --fallback-mode says", why);
  auto plan = std::make_shared<Plan>(Plan{.dependencies = std::move(request.dependencies)});
  sort_unique(request.candidates);
  const Tagger tagger(request.rules);
  for (auto& path : request.candidates) {
    const Tags tags = tagger.tags_of(path);
    const bool required = sorted_contains(tags.any, request.rules.critical_tag) || contains(request.unloadable, path);
    plan->tests.push_back(
        {.path = std::move(path), .priority = required ? Priority::required : Priority::normal, .tags = tags});
  }
  if (!request.steering.excluded_tags.empty() && !request.policy.force_all)
    *plan = steer(std::move(*plan), {.excluded_tags = request.steering.excluded_tags}, {});
  if (request.split || request.policy.force_all || request.policy.goal.is_everything())
    request.policy.fallback = Fallback::run_all;
  return hand_out({.plan = plan,
                   .policy = request.policy,
                   .selection = fall_back(*plan, request.policy, why),
                   .listed_by_runner = request.listed_by_runner},
                  std::nullopt);
}

Rules with_listed_tags(Rules rules, const Rules& listed) {
  for (const auto& [tag, tests] : listed.tags) append(rules.tags[tag], tests);
  rules.tags_are_listed = listed.tags_are_listed;
  return rules;
}

// Nothing in a dry run.
std::optional<SubsetAnswer> ask(Context& context, const Profile& profile, SubsetRequest& request, Session& session) {
  const Arguments& arguments = context.arguments();
  const Rules listed = std::move(request.rules);
  request.rules = with_listed_tags(context.settings().rules, listed);
  session = context.find_session(request.session);
  request.rules = with_listed_tags(context.settings().rules_for(session.suite), listed);
  if (arguments.has("--non-blocking") && !session.observation)
    throw Error("--non-blocking needs a session in observation mode");
  context.audit([&] { return subset_requests(request); });
  if (context.dry_run()) return std::nullopt;

  const bool zero_input = request.source == CandidateSource::previous_sessions;
  const bool exclusion = arguments.has("--output-exclusion-rules");
  if (zero_input) request.candidates = previous_tests(context, profile, request.session);
  if (zero_input && request.candidates.empty()) {
    const std::string why = fmt::format("suite {} has no recorded tests to choose from", session.suite);
    if (!exclusion) throw Error("{}: {}; run it in full once, or add --output-exclusion-rules", k_previous, why);
    return answer_without_store(request, why);
  }
  if (!request.snapshot) describe_change(context, session, request);
  if (request.snapshot) request.source_map = map_for_request(context, session.build, request, {});
  SubsetAnswer answer = context.service().subset(request);
  if (zero_input && !exclusion)
    answer.notes.emplace_back(
        "tests that were never recorded are not in this list; --output-exclusion-rules lets them run");
  return answer;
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
  request.split = split_of(profile, names);
  // Each worker may have a store, or a remainder, of its own. An embedded store cannot know whether others share it.
  const bool own_store = !request.snapshot && !context.is_client();
  if (request.split && (own_store || request.steering.skip_already_run)) request.split->division = Division::by_name;
  return request;
}

std::optional<SubsetAnswer> obtain_subset(Context& context, const Profile& profile, SubsetRequest request,
                                          Session& session) {
  try {
    return ask(context, profile, request, session);
  } catch (const NotFound& error) {
    // `run` has its own list, so it need not fail for a store that has lost the snapshot.
    if (!request.snapshot || request.candidates.empty() || session.id == 0) throw;
    return answer_without_store(std::move(request), error.what());
  } catch (const StoreError& error) {
    if (request.candidates.empty() || request.id_only || context.arguments().has("--subset-id-file")) throw;
    return answer_without_store(std::move(request), context.is_client()
                                                        ? error.what()
                                                        : fmt::format("the store cannot be used ({})", error.what()));
  }
}

void print_snapshot(const SubsetAnswer& answer) {
  const Subset& subset = answer.subset;
  say(fmt::format("Snapshot {} of {}; change: {}", subset.id, counted(subset.plan->tests.size(), "test"),
                  subset.plan->change));
  print(fmt::format("{}\n", subset.id));
}

}  // namespace smart_tests
