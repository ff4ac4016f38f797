#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "runners/profile.h"
#include "server/routes.h"
#include "service/vendor_calls.h"
#include "wire/record_json.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

double share_at(const Json& object, const char* key) {
  const Json& value = optional_at(object, key);
  if (!value.is_number() || value < 0 || value > 1) throw Error("\"{}\" must be a number from 0 to 1", key);
  return value;
}

Micros seconds_at(const Json& object, const char* key, double unit) {
  const Json& value = optional_at(object, key);
  const auto length = value.is_number() ? micros_from_seconds(value.get<double>() * unit) : std::nullopt;
  if (!length) throw Error("\"{}\" must be a number, from 0 to a year's worth", key);
  return *length;
}

void read_goal(const Json& body, SubsetRequest& request) {
  Steering& steering = request.steering;
  steering.ignore_new = optional_at(body, "ignoreNewTests") == true;
  if (!optional_at(body, "dropFlakinessThreshold").is_null() && body["dropFlakinessThreshold"] != 0)
    steering.drop_flaky_above = share_at(body, "dropFlakinessThreshold");
  if (!optional_at(body, "hoursToPrioritizeFailedTest").is_null())
    steering.failed_within = seconds_at(body, "hoursToPrioritizeFailedTest", 3600);
  if (!optional_at(body, "prioritizedTestsMapping").is_null())
    steering.mappings = mappings_from(body["prioritizedTestsMapping"]);

  using enum Goal::Kind;
  const Json& given = optional_at(body, "goal");
  const std::string type = text_at(given, "type");
  Goal& goal = request.policy.goal;
  if (type == "subset-by-percentage" || type == "subset-by-confidence") {
    goal = {.kind = type == "subset-by-percentage" ? target : confidence,
            .share = share_at(given, "percentage"),
            .stated = true};
  } else if (type == "subset-by-absolute-time") {
    goal = {.kind = time, .time = seconds_at(given, "duration", 1), .stated = true};
  } else if (type == "subset-by-similarity") {
    goal = {.kind = similarity, .share = share_at(given, "similarity"), .stated = true};
  } else if (type == "subset-by-goal-spec") {
    about("--goal-spec", [&] { apply_goal_spec(text_at(given, "goal"), goal, steering); });
  } else if (!given.is_null()) {
    throw Error("'{}' is not a type of goal", type);
  }
}

std::vector<TestPath> paths_in(const Json& list) {
  std::vector<TestPath> paths;
  std::ranges::transform(list, std::back_inserter(paths), path_from);
  std::erase_if(paths, [](const TestPath& path) { return path.empty(); });
  return paths;
}

Split split_from(const Json& json) {
  Split split{.bin = parse_bin(text_at(json, "sliceIndex") + "/" + text_at(json, "sliceCount"))};
  std::ranges::transform(list_at(json, "sameBins"), std::back_inserter(split.same_bins), paths_in);
  return split;
}

std::vector<TestPath> earlier_tests(Service& service, const SubsetRequest& request) {
  const auto profile = std::ranges::find(all_profiles(), request.runner, &Profile::name);
  auto tests = service.selection.previous_tests(request.session, profile != all_profiles().end() ? profile->depth : 0);
  if (profile != all_profiles().end())
    std::erase_if(tests, [&](const TestPath& test) { return !profile->can_select(test); });
  return tests;
}

Json paths_json(std::span<const TestPath> tests) {
  Json list = Json::array();
  for (const auto& test : tests) list.push_back(path_json(test));
  return list;
}

// `may_be_untrained` only where the client has its own list to fall back on, and is not one worker of several.
Response answer_json(SubsetAnswer answer, bool may_be_untrained) {
  const Subset& subset = answer.subset;
  const Plan& plan = *subset.plan;
  // Under observation the client itself adds the rest.
  const bool observed = subset.policy.observation && !subset.bin;
  Ranks tests = observed ? subset.selection.chosen.list() : subset.handed;
  const Ranks rest = observed ? plan.all_but(tests) : std::move(answer.rest);
  // For an empty bin the client prints nothing, and the runner then runs everything. The quickest test costs less.
  if (tests.empty() && !plan.tests.empty()) {
    tests = {std::ranges::min(plan.all(), {}, [&](Rank rank) {
      return std::pair(plan.tests[rank].priority >= Priority::no_tests, plan.tests[rank].expected);
    })};
  }
  return json_response({{"testPaths", paths_json(plan.paths(tests))},
                        {"rest", paths_json(plan.paths(rest))},
                        {"subsettingId", subset.id},
                        {"isObservation", subset.policy.observation},
                        {"isBrainless", may_be_untrained && subset.selection.basis == Basis::untrained},
                        {"summary", {{"subset", share_json(plan, tests)}, {"rest", share_json(plan, rest)}}}});
}

Response create_subset(Exchange& exchange) {
  const Json body = exchange.body();
  const auto session = parse_integer(text_at(optional_at(body, "session"), "id"));
  if (!session) throw Error("a subset needs a session: use `record session` and --session");
  SubsetRequest request{.session = {.id = *session},
                        .runner = text_at(body, "testRunner"),
                        .snapshot = parse_integer(text_at(body, "subsettingId")),
                        .candidates = paths_in(list_at(body, "testPaths")),
                        .use_case = text_at(body, "changesUnderTest")};
  read_goal(body, request);
  if (!optional_at(body, "splitSubset").is_null()) request.split = split_from(body["splitSubset"]);
  const bool zero_input = optional_at(body, "getTestsFromPreviousSessions") == true;
  if (zero_input && !request.snapshot) {
    request.source = CandidateSource::previous_sessions;
    request.candidates = earlier_tests(exchange.service, request);
  }
  if (!request.snapshot)
    request.change = exchange.service.in(Access::write, [&](Store store) { return change_for_vendor(store, request); });
  try {
    return answer_json(exchange.service.selection.subset(request), !zero_input && !request.snapshot && !request.split);
  } catch (const NotFound& error) {
    // With no list of its own, a client that fell back would run nothing.
    if (request.snapshot) throw Error("{}", error.what());
    throw;
  }
}

Response slice_subset(Exchange& exchange) {
  return answer_json(exchange.service.selection.split_subset(exchange.id("subset"), split_from(exchange.body()),
                                                             AnswerDetail::whole_plan),
                     false);
}

Response split_by_groups(Exchange& exchange) {
  const Subset subset = exchange.service.selection.find_subset(exchange.id("subset"), AnswerDetail::no_tests).subset;
  Json list = Json::array();
  for (const auto& group : exchange.service.selection.split_by_groups(subset.id)) {
    list.push_back(
        {{"groupName", group.name}, {"subset", paths_json(group.selected)}, {"rest", paths_json(group.rest)}});
  }
  return json_response({{"isObservation", subset.policy.observation}, {"splitGroups", std::move(list)}});
}

Response get_subset(Exchange& exchange) {
  const SubsetDetails details = exchange.service.selection.find_subset(exchange.id("subset"), AnswerDetail::whole_plan);
  const Subset& subset = details.subset;
  const auto entries = [&](const Ranks& ranks) {
    Json list = Json::array();
    for (const Rank rank : ranks) {
      const RankedTest& test = subset.plan->tests[rank];
      list.push_back({{"testPath", path_json(test.path)},
                      {"duration", test.expected / 1000},
                      {"density", test.probability},
                      {"reason", test.reason.value()},
                      {"numNewTests", test.is_new ? 1 : 0}});
    }
    return list;
  };
  const Ranks& inside = subset.bin && !subset.policy.observation ? subset.handed : subset.selection.chosen.list();
  return json_response({{"testPaths", entries(inside)},
                        {"rest", entries(subset.plan->all_but(inside))},
                        {"build", build_json(details.session.build)},
                        {"testSession", session_json(details.session)}});
}

Response get_previous(Exchange& exchange) {
  return json_response({{"previousSubsettingId", exchange.service.in(Access::read, [&](Store store) {
                           return previous_subset(store, exchange.id("subset"));
                         })}});
}

Response suggest_tests(Exchange& exchange) {
  const Json body = exchange.body();
  const auto files = body.value("changedFiles", std::vector<std::string>());
  Json names = Json::array();
  for (const auto& test :
       exchange.service.in(Access::read, [&](Store store) { return tests_named_like(store, files); })) {
    if (names.size() < 20) names.push_back(test.display());
  }
  return json_response({{"relatedTests", std::move(names)}});
}

Response get_model(Exchange& exchange) {
  const auto models = exchange.service.health.inspect_models({});
  if (models.empty()) throw NotFound("no results are recorded yet");
  return json_response({{"training_cutoff_test_session_id", models.front().last_session}});
}

}  // namespace

std::vector<Route> subset_routes() {
  using enum Scope;
  return {needing_client(workspace_route("POST", "/subset", write, create_subset)),
          workspace_route("GET", "/subset/{subset}", read, get_subset),
          needing_client(workspace_route("POST", "/subset/{subset}/slice", write, slice_subset)),
          workspace_route("POST", "/subset/{subset}/split-by-groups", read, split_by_groups),
          workspace_route("GET", "/subset-analyze/{subset}/previous", read, get_previous),
          workspace_route("POST", "/subset-analyze/suggest-related-tests", read, suggest_tests),
          workspace_route("GET", "/model-metadata", read, get_model)};
}

}  // namespace smart_tests
