#pragma once

// What is wrong with a session or a build: its failures by their error, its flakes, and its other problems.

#include <functional>
#include <span>
#include <string>

#include "domain/json.h"
#include "server/http.h"
#include "verdict/verdict.h"

namespace smart_tests {

// Names the job in which a case ran, or gives "" if the page is about just one.
using JobNamer = std::function<std::string(const JudgedCase&)>;

// The values for _failures.html and _problems.html.
Json failure_values(const Request& request, const Verdict& verdict, const JobNamer& job_of);
// Adds the selected tests of one suite that have no result to such values.
void add_missing(const std::string& suite, std::span<const TestPath> tests, Json& values);

// The badge for the page's heading. A pass that needed a retry is still a pass there.
Json verdict_badge(const Verdict& verdict, std::string_view remark = "");

}  // namespace smart_tests
