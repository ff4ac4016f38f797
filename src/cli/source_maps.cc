#include "cli/source_maps.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "checkout/repositories.h"
#include "checkout/source_mapper.h"
#include "cli/context.h"
#include "system/console.h"

namespace smart_tests {
namespace {

// A map is made for each commit of the default branch, so it looks back only so far.
constexpr std::int64_t k_stored_days = 366;
constexpr std::size_t k_stored_commits = 2000;

std::optional<SourceMap> mapped(Context& context, const MapQuestion& question) {
  SummaryCache cache(context.workspace().home + "/source-cache");
  std::optional<SourceMap> map;
  try {
    map = map_source(context.workspace(), question, cache);
  } catch (const Error& error) {
    warn(fmt::format("the source cannot be mapped: {}", error.what()));
  }
  cache.save();
  return map;
}

bool is_default_branch(Context& context, const std::string& branch) {
  const std::string& set = context.settings().default_branch;
  const std::string& named = set.empty() ? context.ci().default_branch : set;
  if (!named.empty()) return branch == named;
  const auto remote =
      Git(context.workspace().root).line({"symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"});
  return remote ? *remote == "origin/" + branch : contains(k_usual_default_branches, branch);
}

}  // namespace

std::optional<SourceMap> map_for_request(Context& context, const Build& build, const SubsetRequest& request,
                                         std::span<const std::string> tests) {
  const Criteria& criteria = request.steering.criteria;
  const auto head = criteria.strategies.empty() ? std::nullopt : Git(context.workspace().root).commit("HEAD");
  if (!head) return std::nullopt;
  Build here = build;
  if (here.repositories.empty()) {
    here.repositories = {{.commit = *head, .folder = ""}};
    here.edits = uncommitted_edits(context.workspace(), here.repositories, context.ci()).change;
  }
  auto changed = criteria.diff_files.value_or(request.change ? request.change->paths : std::vector<std::string>());
  return mapped(context, {.build = here,
                          .rules = request.rules,
                          .changed = changed,
                          .tests = tests,
                          .edits_since = criteria.has(Strategy::recent)
                                             ? std::optional(build.position - (criteria.within_days * k_day))
                                             : std::nullopt});
}

void refresh_stored_map(Context& context, const Session& session) {
  const Build& build = session.build;
  if (build.repositories.empty() || !build.repositories.front().folder) return;
  const Rules& rules = context.settings().rules_for(session.suite);
  const std::string version = digest_of({build.code(), rules.digest()});
  if (const auto stored = context.service().stored_source_map(session.suite)) {
    if (stored->version == version || build.pull_request || (context.is_client() && !build.edits.paths.empty())) return;
    if (!is_default_branch(context, build.branch) && is_default_branch(context, stored->branch)) return;
  }
  if (!Git(context.workspace().absolute(*build.repositories.front().folder)).commit(build.repositories.front().commit))
    return;
  auto map = mapped(context, {.build = build,
                              .rules = rules,
                              .edits_since = build.position - (k_stored_days * k_day),
                              .most_commits = k_stored_commits});
  if (!map) return;
  map->version = version;
  context.service().record_source_map(session.suite, *map);
}

}  // namespace smart_tests
