#include "checkout/job_identity.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/text.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// The variables of one CI system that name a job. Each entry lists its variables with spaces between them.
struct JobVariables {
  const char* marker = "";
  std::string_view pipeline;
  std::string_view name;
  std::string_view platform;
  const char* attempt = "";
  std::string_view instance;  // These differ between any two jobs, also on one machine.
};

// Jenkins and CircleCI run a job again as a new build, so there the pipeline is the project's, whatever the build.
constexpr std::array<JobVariables, 7> k_systems{{
    {.marker = "GITHUB_ACTIONS",
     .pipeline = "GITHUB_RUN_ID",
     .name = "GITHUB_JOB SMART_TEST_GITHUB_ACTIONS_MATRIX",
     .platform = "RUNNER_OS RUNNER_ARCH",
     .attempt = "GITHUB_RUN_ATTEMPT",
     .instance = "RUNNER_NAME RUNNER_TRACKING_ID"},
    {.marker = "GITLAB_CI", .pipeline = "CI_PIPELINE_ID", .name = "CI_JOB_NAME CI_NODE_INDEX", .attempt = "CI_JOB_ID"},
    {.marker = "JENKINS_URL",
     .pipeline = "JOB_NAME",
     .name = "JOB_BASE_NAME STAGE_NAME",
     .attempt = "BUILD_NUMBER",
     .instance = "NODE_NAME EXECUTOR_NUMBER"},
    {.marker = "CIRCLECI",
     .pipeline = "CIRCLE_PROJECT_REPONAME",
     .name = "CIRCLE_JOB CIRCLE_NODE_INDEX",
     .attempt = "CIRCLE_BUILD_NUM"},
    {.marker = "BUILDKITE",
     .pipeline = "BUILDKITE_BUILD_ID",
     .name = "BUILDKITE_STEP_KEY BUILDKITE_LABEL BUILDKITE_PARALLEL_JOB",
     .attempt = "BUILDKITE_RETRY_COUNT",
     .instance = "BUILDKITE_JOB_ID"},
    {.marker = "TF_BUILD",
     .pipeline = "BUILD_BUILDID",
     .name = "SYSTEM_STAGENAME SYSTEM_PHASENAME SYSTEM_JOBNAME",
     .platform = "AGENT_OS AGENT_OSARCHITECTURE",
     .attempt = "SYSTEM_JOBATTEMPT",
     .instance = "SYSTEM_JOBID"},
    {.marker = "BITBUCKET_BUILD_NUMBER",
     .pipeline = "BITBUCKET_BUILD_NUMBER",
     .name = "BITBUCKET_PARALLEL_STEP BITBUCKET_STEP_UUID",
     .attempt = "BITBUCKET_STEP_RUN_NUMBER"},
}};

std::string values_of(std::string_view variables) {
  std::vector<std::string> values;
  for (const auto name : split(variables, " ")) {
    if (auto value = environment(std::string(name).c_str()); !value.empty()) values.push_back(std::move(value));
  }
  return join(values, " ");
}

}  // namespace

CiJob detect_job() {
  const auto* found = std::ranges::find_if(k_systems, environment_flag, &JobVariables::marker);
  const JobVariables system = found != k_systems.end() ? *found : JobVariables();
  CiJob job{.pipeline = values_of(system.pipeline),
            .name = values_of(system.name),
            .platform = values_of(system.platform),
            .attempt = parse_integer(environment(system.attempt)).value_or(0),
            .worker = digest_of({machine_name(), values_of(system.instance)}).substr(0, 16)};
  // These serve any other system, and tell apart the legs of a matrix that the system does not name.
  if (const std::string name = environment("SMART_TESTS_JOB"); !name.empty()) job.name = trim(job.name + " " + name);
  job.attempt = parse_integer(environment("SMART_TESTS_ATTEMPT")).value_or(job.attempt);
  return job;
}

std::string queue_name_of(const CiJob& job) {
  // Only the CI system's own number of a copy is left out. Any other number may be a version, as in `node 20`.
  std::string name = job.name;
  if (const std::string copy = values_of("CI_NODE_INDEX CIRCLE_NODE_INDEX BUILDKITE_PARALLEL_JOB"); !copy.empty()) {
    const std::string own = environment("SMART_TESTS_JOB");
    const std::string ending = own.empty() ? "" : " " + own;
    const RE2 number(R"((?: \d+/\d+)? )" + RE2::QuoteMeta(copy + ending) + "$");
    RE2::Replace(&name, number, "");
    name += ending;
  }
  // The official images of these languages state their versions, which is often all that two legs differ in.
  std::string versions = values_of("PYTHON_VERSION NODE_VERSION RUBY_VERSION JAVA_VERSION GOLANG_VERSION");
  // An image may get a patch between two attempts.
  static const RE2 k_patch(R"((\d+\.\d+)\S*)");
  RE2::GlobalReplace(&versions, k_patch, R"(\1)");
  return digest_of({job.pipeline, name, job.platform, job.command, versions});
}

std::string machine_of(const CiJob& job) {
  // The cells of a Jenkins matrix may take turns on one executor, but each has a cookie of its own.
  return digest_of({job.worker, environment("JENKINS_NODE_COOKIE")});
}

std::string command_digest(std::span<const std::string> command, const Workspace& workspace) {
  static const RE2 k_temporary_file(R"([^\s=:]*/_?te?mp/\S*|[^\s=:]*\.(xml|log|html|trx)\b)");
  static const RE2 k_varying_value(
      R"((?i)(-\S*(?:seed|shuffle|output|report-?(?:log|file)|cache.?dir)[a-z.]*[= ]|rand(?:om)?:|cache_dir=)[^\s-]\S*)");
  // GitHub does not name the legs of a matrix, but most differ in a tool that an action has put on the PATH.
  static const RE2 k_tool(R"(([^/:]+/[0-9]+\.[0-9]+)\.[0-9])");
  const std::string tool_cache = environment("RUNNER_TOOL_CACHE");
  const std::string path = environment("PATH") + ":" + environment("JAVA_HOME");
  Digest digest;
  for (const auto folder : split(path, ":")) {
    std::string tool;
    if (!tool_cache.empty() && folder.starts_with(tool_cache) && RE2::PartialMatch(std::string(folder), k_tool, &tool))
      digest.add(tool);
  }
  // A job that the user names needs nothing else to tell it from others.
  if (!environment("SMART_TESTS_JOB").empty()) return "";
  std::string stable_part =
      replace_all(join(std::vector<std::string>(command.begin(), command.end()), " "), workspace.root, ".");
  RE2::GlobalReplace(&stable_part, k_temporary_file, "");
  RE2::GlobalReplace(&stable_part, k_varying_value, R"(\1)");
  if (const std::string pipeline = detect_job().pipeline; !pipeline.empty())
    RE2::GlobalReplace(&stable_part, RE2::QuoteMeta(pipeline) + "[-_./][0-9]+", "");
  digest.add(stable_part);
  return digest.hex().substr(0, 16);
}

}  // namespace smart_tests
