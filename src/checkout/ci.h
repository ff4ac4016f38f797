#pragma once

// Reads the variables of the CI system: the branch, the pull request and the links of the build that is running.
// Each system has one function in ci.cc. job_identity.h tells its jobs apart.

#include <optional>
#include <string>
#include <vector>

#include "domain/build.h"
#include "domain/ci_job.h"

namespace smart_tests {

// A field is empty where the variables say nothing.
struct CiContext {
  bool in_ci = false;
  std::string run;     // The id of this run of the pipeline, which is the same in all its jobs.
  CiJob job;           // Its `command` is not filled in.
  std::string branch;  // In a build of a tag, this is the tag's name.
  bool is_tag = false;
  std::string commit;  // The commit that started the pipeline. A job may check out another.
  std::string default_branch;
  std::optional<PullRequest> pull_request;  // An entry of a merge queue counts as one too.
  std::int64_t request_number = 0;          // Of the pull request on GitHub, or the merge request on GitLab.
  std::vector<Link> links;
};

CiContext detect_ci();

// Adds the links that --link gives as `TITLE=URL` or `KIND|TITLE=URL`. Each replaces the automatic link of its kind.
// Throws Error for an unknown kind.
std::vector<Link> links_with(std::vector<Link> automatic,
                             const std::vector<std::pair<std::string, std::string>>& given);

}  // namespace smart_tests
