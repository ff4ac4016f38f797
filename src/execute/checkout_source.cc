#include "execute/checkout_source.h"

#include "base/base64.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "checkout/default_branch.h"
#include "checkout/repositories.h"
#include "checkout/traced_sources.h"
#include "execute/context.h"
#include "impact/traced_parts.h"
#include "system/console.h"

namespace smart_tests {
namespace {

// These limit how much Git history is read for a stored map, because one is made for each commit of the default branch.
constexpr std::int64_t k_stored_days = 366;
constexpr std::size_t k_stored_commits = 2000;

}  // namespace

CheckoutSource::CheckoutSource(Context& context)
    : context_(context), reader_(context.workspace().home + "/source-cache") {}

Change CheckoutSource::with_relevance(ChangeUnderTest found, const std::string& suite,
                                      std::span<const std::string> tests) {
  if (!found.change.known) return std::move(found.change);
  found.source.tests.assign(tests.begin(), tests.end());
  found.source.routes = context_.settings().rules_for(suite).routes;
  try {
    reader_.add_relevance(found.source, found.change);
  } catch (const Error& error) {
    warn(fmt::format("tests are ranked without their source: {}", error.what()));
  }
  reader_.save_cache();
  return std::move(found.change);
}

const Traces& CheckoutSource::traces_for(const SubsetRequest& request) {
  if (traces_) return *traces_;
  Traces& traces = traces_.emplace();
  if (!request.rules.traces) return traces;
  if (const auto& packed = context_.traces(request.session)) traces = unpack_traces(from_base64(packed->content));
  doubt_incomplete_parts(traces);
  return traces;
}

// Damaged traces are reported when the candidates are linked.
PatternTable CheckoutSource::visits_for(const SubsetRequest& request) try {
  PatternTable visits;
  for (const auto& test : traces_for(request).tests) {
    if (!test.urls.empty()) append(visits[test.path.file()], test.urls);
  }
  return visits;
} catch (const Error&) {
  return {};
}

void CheckoutSource::link_candidates(const SourceScope& scope, SubsetRequest& request) {
  if (!request.change || !request.change->known) return;
  if (request.change->paths.empty() && request.policy.goal.is_everything() && request.steering == Steering()) return;
  try {
    sort_unique(request.candidates);
    TestLinks links = link_tests(scope, *request.change, request.candidates, traces_for(request));
    request.change->evidence = std::move(links.evidence);
    request.impact = std::move(links.impact);
    if (request.impact) {
      if (const auto& packed = context_.traces(request.session))
        request.impact->traces = "the traces of build " + packed->build;
    }
    if (!links.problem.empty()) warn("the traces are not used: " + links.problem);
  } catch (const Error& error) {
    warn(fmt::format("tests are ranked without their own text and traces: {}", error.what()));
  }
}

std::optional<SourceMap> CheckoutSource::map_of(const Build& build, const Rules& rules,
                                                std::span<const std::string> tests, MapOptions options,
                                                PatternTable visits) {
  const Workspace& workspace = context_.workspace();
  SourceScope scope{.root = workspace.root,
                    .edited = build.edits.paths,
                    .tests = {tests.begin(), tests.end()},
                    .routes = rules.routes,
                    .visits = std::move(visits)};
  for (const auto& repository : build.repositories) {
    const std::string folder = repository.folder.value_or("");
    if (repository.folder || &repository == build.repositories.data())
      scope.ranges.push_back({.git = Git(workspace.absolute(folder)), .folder = folder, .tip = repository.commit});
  }
  options.time_of_uncommitted_edits = build.position;
  std::optional<SourceMap> map;
  try {
    map = reader_.map(scope, options);
    map->branch = build.branch;
    map->rules = rules;
  } catch (const Error& error) {
    warn(fmt::format("the source cannot be mapped: {}", error.what()));
  }
  reader_.save_cache();
  return map;
}

std::optional<SourceMap> CheckoutSource::map_for_request(const Build& build, const SubsetRequest& request,
                                                         std::span<const std::string> tests) {
  const Criteria& criteria = request.steering.criteria;
  const bool is_needed = !criteria.strategies.empty() || (request.impact && !request.impact->untraced.empty());
  const auto head = is_needed ? Git(context_.workspace().root).commit("HEAD") : std::nullopt;
  if (!head) return std::nullopt;
  Build here = build;
  if (here.repositories.empty()) {
    here.repositories = {{.commit = *head, .folder = ""}};
    here.edits = uncommitted_edits(context_.workspace(), here.repositories, context_.ci()).change;
  }
  MapOptions options{
      .changed = criteria.diff_files.value_or(request.change ? request.change->paths : std::vector<std::string>())};
  if (criteria.has(Strategy::recent))
    options.edits = EditWindow{.since = build.position - (criteria.within_days * k_day)};
  return map_of(here, request.rules, tests, std::move(options), visits_for(request));
}

// A map of the default branch is replaced only by another of that branch.
bool CheckoutSource::prefers_stored_branch(const std::string& stored, const std::string& own) {
  if (stored == own) return false;
  const std::string configured = configured_default_branch(context_.settings(), context_.ci());
  Branches branches{Git(context_.workspace().root)};
  return is_default_branch(configured, branches, stored) && !is_default_branch(configured, branches, own);
}

void CheckoutSource::refresh_stored_map(const Session& session) {
  const Build& build = session.build;
  if (build.repositories.empty() || !build.repositories.front().folder) return;
  const Rules& rules = context_.settings().rules_for(session.suite);
  const std::string version = digest_of({build.code(), rules.digest()});
  if (const auto stored = context_.service().selection.stored_source_map(session.suite)) {
    if (stored->version == version || build.pull_request || (context_.is_client() && !build.edits.paths.empty()) ||
        prefers_stored_branch(stored->branch, build.branch))
      return;
  }
  const Repository& main = build.repositories.front();
  if (!reader_.has_read(main.commit) &&
      !Git(context_.workspace().absolute(main.folder.value_or(""))).commit(main.commit))
    return;
  const EditWindow window{.since = build.position - (k_stored_days * k_day), .most_commits = k_stored_commits};
  auto map = map_of(build, rules, {}, {.edits = window});
  if (!map) return;
  map->version = version;
  context_.service().selection.record_source_map(session.suite, *map);
}

}  // namespace smart_tests
