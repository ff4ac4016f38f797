#include "execute/subset_query.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/change_under_test.h"
#include "checkout/repositories.h"
#include "checkout/traced_sources.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "execute/checkout_source.h"
#include "execute/context.h"
#include "select/selection.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Returns the tests that earlier sessions ran, without those whose files are gone, since runners refuse them. If every
// file is missing, this machine does not have the tests, and all are kept.
std::vector<TestPath> previous_tests(Context& context, const Profile& profile, const SessionName& session) {
  auto tests = context.service().selection.previous_tests(session, profile.depth);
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

// Puts the change and the source map into the request. On a developer's machine the tests run on the checkout as it is
// now, which may have changed since the build was recorded.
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
    // With no base to compare with, the uncommitted edits are taken to be what the developer is testing.
    rules.since = "HEAD";
    found = change_under_test(workspace, build, rules);
  }
  const auto tests = oddly_named_tests(request.candidates);
  // `record session` has already read the source. Its result is used again unless the change or the tests differ now.
  const bool answered = session.change.source_read && tests.empty() && request.working_tree.empty() &&
                        found.change.paths == session.change.paths &&
                        found.change.base_commits == session.change.base_commits &&
                        (found.change.paths.empty() || !needs_relevance(request.candidates));
  CheckoutSource source(context);
  const SourceScope scope = found.source;
  request.change = answered ? session.change : source.with_relevance(std::move(found), session.suite, tests);
  source.link_candidates(scope, request);
  request.source_map = source.map_for_request(build, request, tests);
}

// Makes the fallback answer for when the store cannot be used. Bins are ignored, because it is not known what the other
// workers were given.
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

// Completes the request and sends it to the service. Returns nothing in a dry run.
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
    // An empty list could be taken to mean that nothing needs to run. `split-subset` makes this check for --split.
    const bool is_read_as_a_list = !exclusion && !arguments.has("--split") && !session.observation;
    const std::string why = fmt::format("suite {} has no recorded tests to choose from", session.suite);
    if (is_read_as_a_list)
      throw Error("--get-tests-from-previous-sessions: {}; run it in full once, or add --output-exclusion-rules", why);
    if (!arguments.has("--split") && !arguments.has("--subset-id-file")) return answer_without_store(request, why);
  }
  if (!request.snapshot) describe_change(context, session, request);
  if (request.snapshot) request.source_map = CheckoutSource(context).map_for_request(session.build, request, {});
  SubsetAnswer answer = context.service().selection.subset(request);
  if (zero_input && !exclusion)
    answer.notes.emplace_back(
        "tests that were never recorded are not in this list; --output-exclusion-rules lets them run");
  return answer;
}

}  // namespace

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

}  // namespace smart_tests
