#include "checkout/ci_files.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

struct CiFiles {
  std::string_view start_of_path;
  const char* variable;  // The system sets it in its jobs.
};

constexpr auto k_systems = std::to_array<CiFiles>({{".github/workflows/", "GITHUB_ACTIONS"},
                                                   {".gitlab-ci.yml", "GITLAB_CI"},
                                                   {".circleci/config.yml", "CIRCLECI"},
                                                   {".travis.yml", "TRAVIS"},
                                                   {"Jenkinsfile", "JENKINS_URL"},
                                                   {"azure-pipelines.yml", "TF_BUILD"},
                                                   {"bitbucket-pipelines.yml", "BITBUCKET_BUILD_NUMBER"}});

}  // namespace

bool defines_another_pipeline(std::string_view path, std::string_view text) {
  const auto* system =
      std::ranges::find_if(k_systems, [&](const CiFiles& each) { return path.starts_with(each.start_of_path); });
  if (system == k_systems.end()) return false;
  // A container may hide which system is running, and then any may be.
  const auto is_running = [](const CiFiles& each) { return !environment(each.variable).empty(); };
  if (!is_running(*system)) return environment("CI").empty() || std::ranges::any_of(k_systems, is_running);
  // GitHub names the running workflow as OWNER/REPOSITORY/PATH@REF. It may call any that has `workflow_call`.
  const std::string running = environment("GITHUB_WORKFLOW_REF");
  return system == k_systems.begin() && !running.empty() && !before_first(running, "@").ends_with(path) &&
         !text.contains("workflow_call");
}

}  // namespace smart_tests
