#include "cli/commands/record_build.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/change_base.h"
#include "checkout/default_branch.h"
#include "checkout/local_times.h"
#include "checkout/repositories.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "execute/recording.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

std::vector<Repository> named_commits(const Arguments& arguments) {
  std::vector<Repository> repositories;
  for (const auto& [name, given] : pairs_of(arguments, "--commit")) {
    const std::string hash = lower(given);
    if (hash.size() < 5 || hash.size() > 64 || hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw Error("--commit: '{}' is not a commit hash of 5 to 64 hex digits", given);
    }
    repositories.push_back({.name = name, .commit = hash});
  }
  return repositories;
}

std::vector<Repository> checked_out_sources(Context& context) {
  auto sources = context.arguments().all("--source");
  if (sources.empty()) sources.emplace_back(".");
  std::vector<Repository> repositories;
  for (const auto& source : sources) {
    const std::string name(before_first(source, "="));
    const std::string directory = source.contains('=') ? source.substr(name.size() + 1) : source;
    append(repositories, about("--source", [&] { return repositories_at(context.workspace(), name, directory); }));
  }
  return repositories;
}

std::string branch_of(Context& context, const Repository& repository) {
  const CiContext& ci = context.ci();
  if (!repository.folder) return ci.branch;
  return branch_of_build(Git(context.workspace().absolute(*repository.folder)), repository, ci,
                         configured_default_branch(context.settings(), ci));
}

void apply_branch_map(const Arguments& arguments, std::vector<Repository>& repositories) {
  const auto entries = arguments.all("--repo-branch-map");
  if (entries.size() == 1 && repositories.size() == 1 && !entries[0].contains('=')) {
    repositories[0].branch = entries[0];
    return;
  }
  for (const auto& [name, branch] : pairs_of(arguments, "--repo-branch-map")) {
    const auto repository = std::ranges::find(repositories, name, &Repository::name);
    if (repository == repositories.end()) {
      warn(fmt::format("--repo-branch-map: the build has no repository '{}'", name));
    } else {
      repository->branch = branch;
    }
  }
}

std::vector<Component> components_of(Context& context) {
  std::vector<Component> components;
  for (const auto& [name, build] : pairs_of(context.arguments(), "--component")) {
    if (build.empty() || std::ranges::find(components, name, &Component::name) != components.end())
      throw Error("--component: '{}' must be given once, with a build or an alias", name);
    components.push_back({.name = name, .build = build});
  }
  const auto environment = context.arguments().value("--include-environment");
  if (!environment) return components;
  const std::string prefix = fmt::format("deployment:{}:", *environment);
  std::vector<Alias> deployed;
  try {
    deployed = context.service().recording.aliases(prefix + "*");
  } catch (const Outage& outage) {
    warn(outage.what());
  }
  if (deployed.empty()) warn(fmt::format("--include-environment: no deployment to '{}' is known", *environment));
  for (const auto& alias : deployed) {
    const std::string service = alias.name.substr(std::min(alias.name.size(), prefix.size()));
    if (std::ranges::find(components, service, &Component::name) == components.end())
      components.push_back({.name = service, .build = alias.name});
  }
  return components;
}

void print_repositories(const Build& build) {
  TableRows rows{{"Name", "Path", "HEAD Commit"}};
  for (const auto& repository : build.repositories) {
    rows.push_back(
        {repository.name, repository.folder == "" ? "." : repository.folder.value_or(""), repository.commit});
  }
  for (const auto& component : build.components) rows.push_back({component.name, "", "build " + component.build});
  print(markdown_table(std::move(rows)));
}

int run(Context& context) {
  const std::string name = context.arguments().required("--build");
  about("--build", [&] { check_build_name(name); });
  Build build = describe_build(context);
  build.name = name;
  build.components = components_of(context);
  context.audit([&] { return build_requests(build); });
  if (!context.dry_run()) {
    context.service().recording.record_build(build);
    LocalTimes(context.workspace()).note_build(build);
  }
  say(fmt::format("{} build {}{}{}", context.recorded(), build.name,
                  build.branch.empty() ? "" : " of branch " + build.branch,
                  build.edits.paths.empty() ? "" : ", with " + counted(build.edits.paths.size(), "uncommitted edit")));
  print_repositories(build);
  return 0;
}

}  // namespace

Build describe_build(Context& context) {
  const Arguments& arguments = context.arguments();
  const bool collect = !arguments.has("--no-commit-collection");
  if (collect && arguments.has("--commit")) throw Error("--commit needs --no-commit-collection");
  Build build{.links = links_with(context.ci().links, pairs_of(arguments, "--link")),
              .pull_request = context.ci().pull_request,
              .required_suites = context.settings().required_suites,
              .time = timestamp_of(arguments)};
  if (build.time > now()) throw Error("--timestamp lies in the future");

  build.repositories = arguments.has("--commit") ? named_commits(arguments) : checked_out_sources(context);
  if (collect) collect_commits(context, build.repositories);
  if (arguments.has("--no-submodules"))
    std::erase_if(build.repositories, [](const Repository& each) { return each.parent_folder.has_value(); });
  build.repositories.front().branch = branch_of(context, build.repositories.front());
  apply_branch_map(arguments, build.repositories);
  build.branch = arguments.value("--branch").value_or("");
  if (build.branch.empty()) build.branch = build.repositories.front().branch;
  if (build.branch.empty())
    warn("the branch is unknown, so this build shares its record of failures with other such builds: pass --branch");
  Edits edits = uncommitted_edits(context.workspace(), build.repositories, context.ci());
  build.edits = std::move(edits.change);
  build.edits_digest = std::move(edits.digest);

  return build;
}

Command record_build_command() {
  return {.name = "build",
          .help = "Record the code that is about to be tested",
          .options = {{"--build", "NAME", "A name for it, such as the CI run's number (required)"},
                      {"--branch", "NAME", "Its branch (from the CI system, else from Git)"},
                      {"--source", "[NAME=]DIR", "A repository; repeatable (.)"},
                      {"--link", "TITLE=URL", "A link to keep with it; repeatable"},
                      {"--timestamp", "TIME", "When it was built, for recording the past"},
                      {"--max-days", "DAYS", "How far back to record commits (30)"},
                      {"--no-submodules", "", "Leave submodules out of the build"},
                      {"--no-commit-collection", "", "Do not record commits"},
                      {"--commit", "REPO=HASH", "A commit, in place of --source; repeatable"},
                      {"--repo-branch-map", "REPO=BRANCH", "A repository's branch; repeatable"},
                      {"--component", "NAME=BUILD", "Another build, or an alias, that it is made with; repeatable"},
                      {"--include-environment", "NAME", "Take all that is deployed there as components"}},
          .run = run};
}

}  // namespace smart_tests
