#include "checkout/ci.h"

#include <re2/re2.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/job_identity.h"
#include "domain/json.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr const char* k_custom_link = "CUSTOM_LINK";
constexpr const char* k_pull_request_link = "GITHUB_PULL_REQUEST";

std::string first_of(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (auto value = environment(name); !value.empty()) return value;
  }
  return "";
}

std::string branch_name(std::string_view ref) {
  for (const std::string_view prefix : {"refs/heads/", "refs/remotes/", "origin/"}) {
    if (ref.starts_with(prefix)) ref.remove_prefix(prefix.size());
  }
  return std::string(ref);
}

void add_link(CiContext& ci, std::string kind, std::string url, std::string_view title) {
  if (!url.empty())
    ci.links.push_back({.title = std::string(trim(title)), .url = std::move(url), .kind = std::move(kind)});
}

void read_github(CiContext& ci) {
  const std::string event_file = environment("GITHUB_EVENT_PATH");
  const Json event =
      is_file(event_file) ? about(event_file, [&] { return parse_json(read_text(event_file)); }) : Json();
  const auto from_event = [&](const char* pointer) {
    const Json::json_pointer at(pointer);
    return event.contains(at) && event[at].is_string() ? event[at].get<std::string>() : "";
  };
  const std::string ref = environment("GITHUB_REF");
  ci.branch = first_of({"GITHUB_HEAD_REF", "GITHUB_BASE_REF"});
  if (ci.branch.empty() && ref.starts_with("refs/heads/")) ci.branch = branch_name(ref);
  if (ci.branch.empty()) ci.branch = environment("GITHUB_REF_NAME");
  ci.is_tag = ref.starts_with("refs/tags/");
  ci.commit = environment("GITHUB_SHA");
  ci.default_branch = from_event("/repository/default_branch");

  static const RE2 k_queue("gh-readonly-queue/(.+)/pr-[0-9]+-([0-9a-f]+)");
  PullRequest base{.base_branch = environment("GITHUB_BASE_REF"), .base_commit = from_event("/pull_request/base/sha")};
  if (environment("GITHUB_EVENT_NAME") == "merge_group" || RE2::FullMatch(ci.branch, k_queue)) {
    RE2::FullMatch(ci.branch, k_queue, &base.base_branch, &base.base_commit);
    if (const auto named = from_event("/merge_group/base_ref"); !named.empty()) base.base_branch = branch_name(named);
    if (const auto commit = from_event("/merge_group/base_sha"); !commit.empty()) base.base_commit = commit;
    ci.pull_request = base;
  }
  if (!base.base_branch.empty() || ref.starts_with("refs/pull/")) ci.pull_request = base;

  static const RE2 k_pull_ref("refs/pull/([0-9]+)/.*");
  if (const Json::json_pointer at("/pull_request/number"); event.contains(at) && event[at].is_number_integer())
    ci.request_number = event[at];
  if (ci.request_number == 0) RE2::FullMatch(ref, k_pull_ref, &ci.request_number);
  if (environment("GITHUB_RUN_ID").empty()) return;
  add_link(ci, "GITHUB_ACTIONS",
           fmt::format("{}/{}/actions/runs/{}", environment("GITHUB_SERVER_URL"), environment("GITHUB_REPOSITORY"),
                       environment("GITHUB_RUN_ID")),
           fmt::format("{} / {} #{}", environment("GITHUB_WORKFLOW"), environment("GITHUB_JOB"),
                       environment("GITHUB_RUN_NUMBER")));
}

void read_gitlab(CiContext& ci) {
  ci.branch = first_of({"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"});
  ci.is_tag = !environment("CI_COMMIT_TAG").empty();
  ci.default_branch = environment("CI_DEFAULT_BRANCH");
  const auto target = first_of({"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"});
  if (!target.empty()) {
    ci.pull_request = {
        .base_branch = target,
        .base_commit = first_of({"CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"})};
  }
  ci.request_number = parse_integer(environment("CI_MERGE_REQUEST_IID")).value_or(0);
  add_link(ci, k_custom_link, first_of({"CI_JOB_URL", "CI_PIPELINE_URL"}),
           fmt::format("GitLab {} #{}", environment("CI_JOB_NAME"), environment("CI_PIPELINE_ID")));
}

void read_jenkins(CiContext& ci) {
  ci.branch = branch_name(first_of({"CHANGE_BRANCH", "GIT_BRANCH", "GIT_LOCAL_BRANCH", "BRANCH_NAME"}));
  if (!first_of({"CHANGE_ID", "CHANGE_TARGET"}).empty())
    ci.pull_request = {.base_branch = environment("CHANGE_TARGET")};
  ci.is_tag = !environment("TAG_NAME").empty() || ci.branch.starts_with("refs/tags/");
  if (environment_flag("BRANCH_IS_PRIMARY")) ci.default_branch = ci.branch;
  add_link(ci, "JENKINS", environment("BUILD_URL"), environment("JOB_NAME") + " " + environment("BUILD_DISPLAY_NAME"));
}

void read_circleci(CiContext& ci) {
  ci.branch = first_of({"CIRCLE_BRANCH", "CIRCLE_TAG"});
  ci.is_tag = !environment("CIRCLE_TAG").empty();
  if (!first_of({"CIRCLE_PULL_REQUEST", "CIRCLE_PR_NUMBER"}).empty()) ci.pull_request.emplace();
  add_link(ci, "CIRCLECI", environment("CIRCLE_BUILD_URL"),
           fmt::format("{} ({})", environment("CIRCLE_JOB"), environment("CIRCLE_BUILD_NUM")));
}

void read_buildkite(CiContext& ci) {
  ci.branch = environment("BUILDKITE_BRANCH");
  ci.is_tag = !environment("BUILDKITE_TAG").empty();
  ci.default_branch = environment("BUILDKITE_PIPELINE_DEFAULT_BRANCH");
  if (environment_flag("BUILDKITE_PULL_REQUEST"))
    ci.pull_request = {.base_branch = environment("BUILDKITE_PULL_REQUEST_BASE_BRANCH")};
  add_link(
      ci, k_custom_link, environment("BUILDKITE_BUILD_URL"),
      fmt::format("Buildkite {} #{}", environment("BUILDKITE_PIPELINE_SLUG"), environment("BUILDKITE_BUILD_NUMBER")));
}

void read_codebuild(CiContext& ci) {
  ci.branch = branch_name(environment("CODEBUILD_WEBHOOK_HEAD_REF"));
  ci.is_tag = ci.branch.starts_with("refs/tags/");
  if (const auto base = environment("CODEBUILD_WEBHOOK_BASE_REF"); !base.empty())
    ci.pull_request = {.base_branch = branch_name(base)};
}

void read_azure(CiContext& ci) {
  const std::string ref = first_of({"SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH"});
  ci.is_tag = ref.starts_with("refs/tags/");
  ci.branch = branch_name(ref);
  if (const auto target = environment("SYSTEM_PULLREQUEST_TARGETBRANCH"); !target.empty())
    ci.pull_request = {.base_branch = branch_name(target)};
  if (const auto server = environment("SYSTEM_COLLECTIONURI"); !server.empty()) {
    add_link(
        ci, k_custom_link,
        fmt::format("{}{}/_build/results?buildId={}", server, environment("SYSTEM_TEAMPROJECTID"),
                    environment("BUILD_BUILDID")),
        fmt::format("Azure Pipelines {} #{}", environment("BUILD_DEFINITIONNAME"), environment("BUILD_BUILDNUMBER")));
  }
}

void read_bitbucket(CiContext& ci) {
  ci.branch = first_of({"BITBUCKET_BRANCH", "BITBUCKET_TAG"});
  ci.is_tag = !environment("BITBUCKET_TAG").empty();
  if (const auto target = environment("BITBUCKET_PR_DESTINATION_BRANCH"); !target.empty())
    ci.pull_request = {.base_branch = target};
  if (const auto repository = environment("BITBUCKET_REPO_FULL_NAME"); !repository.empty()) {
    const std::string number = environment("BITBUCKET_BUILD_NUMBER");
    add_link(ci, k_custom_link, fmt::format("https://bitbucket.org/{}/pipelines/results/{}", repository, number),
             "Bitbucket Pipelines #" + number);
  }
}

// One value of a Java properties file, as TeamCity writes them: a line for each, with backslashes before punctuation.
std::string property_in(const std::string& file, const std::string& key) {
  static const RE2 k_escape(R"(\\(.))");
  const std::string text = is_file(file) ? read_text(file) : "";
  for (const auto line : lines_of(text)) {
    if (!line.starts_with(key + "=")) continue;
    std::string value(line.substr(key.size() + 1));
    RE2::GlobalReplace(&value, k_escape, R"(\1)");
    return value;
  }
  return "";
}

// TeamCity puts the branch in no variable, but in a file that another file names.
void read_teamcity(CiContext& ci) {
  const std::string build = environment("TEAMCITY_BUILD_PROPERTIES_FILE");
  const std::string file = property_in(build, "teamcity.configuration.properties.file");
  std::string ref = property_in(file, "teamcity.pullRequest.source.branch");
  if (ref.empty()) ref = property_in(file, "teamcity.build.branch");
  ci.is_tag = ref.starts_with("refs/tags/");
  ci.branch = ref == "<default>" ? "" : branch_name(ref);
  if (const auto target = property_in(file, "teamcity.pullRequest.target.branch"); !target.empty())
    ci.pull_request = {.base_branch = branch_name(target)};
}

bool is_pull_request_url(const std::string& url) {
  static const RE2 k_url(R"(https://github\.com/[^/]+/[^/]+/pull/[0-9]+/?)");
  return RE2::FullMatch(url, k_url);
}

Link link_from(const std::string& title, const std::string& url) {
  if (!title.contains('|'))
    return {.title = title, .url = url, .kind = is_pull_request_url(url) ? k_pull_request_link : k_custom_link};
  const std::string kind(before_first(title, "|"));
  if (!contains(std::array{"JENKINS", "GITHUB_ACTIONS", k_pull_request_link, "CIRCLECI", k_custom_link}, kind)) {
    throw Error("--link: '{}' is not one of JENKINS, GITHUB_ACTIONS, GITHUB_PULL_REQUEST, CIRCLECI and CUSTOM_LINK",
                kind);
  }
  if (kind == k_pull_request_link && !is_pull_request_url(url))
    throw Error("--link: '{}' is not the URL of a GitHub pull request", url);
  return {.title = title.substr(kind.size() + 1), .url = url, .kind = kind};
}

}  // namespace

CiContext detect_ci() {
  const std::initializer_list<std::pair<const char*, void (*)(CiContext&)>> systems{
      {"JENKINS_URL", read_jenkins},      {"GITHUB_ACTIONS", read_github},
      {"GITLAB_CI", read_gitlab},         {"CIRCLECI", read_circleci},
      {"BUILDKITE", read_buildkite},      {"CODEBUILD_BUILD_ID", read_codebuild},
      {"TF_BUILD", read_azure},           {"BITBUCKET_BUILD_NUMBER", read_bitbucket},
      {"TEAMCITY_VERSION", read_teamcity}};
  CiContext ci{.in_ci = environment_flag("CI") || !environment("bamboo_buildKey").empty()};
  for (const auto& [marker, read] : systems) {
    if (!environment_flag(marker)) continue;
    ci.in_ci = true;
    read(ci);
  }
  if (ci.in_ci)
    ci.run = first_of({"GITHUB_RUN_ID", "CI_PIPELINE_ID", "BUILD_TAG", "CIRCLE_WORKFLOW_ID", "BUILDKITE_BUILD_ID",
                       "BUILD_BUILDID", "BITBUCKET_BUILD_NUMBER"});
  ci.job = detect_job();
  add_link(ci, k_pull_request_link, environment("GITHUB_PULL_REQUEST_URL"), "");
  return ci;
}

std::vector<Link> links_with(std::vector<Link> automatic,
                             const std::vector<std::pair<std::string, std::string>>& given) {
  std::vector<Link> links;
  for (const auto& [title, url] : given) {
    const Link& link = links.emplace_back(link_from(title, url));
    std::erase_if(automatic, [&](const Link& other) { return other.kind == link.kind && link.kind != k_custom_link; });
  }
  append(links, automatic);
  return links;
}

}  // namespace smart_tests
