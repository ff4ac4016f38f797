#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domain/build.h"
#include "domain/ci_job.h"

namespace smart_tests {

// What the CI system's variables say. Empty where they say nothing.
struct CiContext {
  bool in_ci = false;
  std::string run;     // Names this run of the pipeline, alike in all its jobs.
  CiJob job;           // Without a command.
  std::string branch;  // Or the tag, in a build of one.
  bool is_tag = false;
  std::string commit;  // That the event is about. A job may check out another.
  std::string default_branch;
  std::optional<PullRequest> pull_request;  // Or an entry of a merge queue.
  std::vector<Link> links;
};

CiContext detect_ci();

// `TITLE=URL` or `KIND|TITLE=URL`, from --link. Each replaces the automatic link of its kind. Throws Error.
std::vector<Link> links_with(std::vector<Link> automatic,
                             const std::vector<std::pair<std::string, std::string>>& given);

}  // namespace smart_tests
