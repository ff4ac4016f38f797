#pragma once

// The reports on a session and on a build, in Markdown. Their lists are cut until they fit a pull request's comment.

#include <string>

#include "service/calls/health.h"

namespace smart_tests {

// Each link may be empty.
std::string markdown_of(const SessionReport& report, const std::string& link, const std::string& build_link);
std::string markdown_of(const BuildReport& report, const std::string& link, const std::string& dashboard);

std::string markdown_of_unknown_build(const std::string& name, const std::string& why);

}  // namespace smart_tests
