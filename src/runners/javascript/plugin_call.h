#pragma once

// Our side of the talk with a plugin in a JavaScript runner, as waiting_runner.h describes it. plugin_call.cjs in this
// folder is the plugin's side, and describes the listing and the task.

#include "domain/json.h"
#include "runners/driver.h"

namespace smart_tests {

// Starts to describe a call: it has a folder with these plugins in it, and the plugins' log as its report.
Call call_with_plugins(const std::string& folder, std::initializer_list<const char*> names);
std::string plugin_path(const Call& call, std::string_view name);
// If the job may be traced, adds these plugins and the parts of the tracer that the runners share.
void add_tracer(const Job& job, const Call& call, std::initializer_list<const char*> names);

// Starts the runner for the first call, and returns its plugin's listing. Throws Error if there is none, and
// UnsupportedCommand if the plugin cannot work this runner.
Json start_for_listing(Job& job, Call call);
Listing candidates_in(const Json& listing, Job& job);

// The part of a task that all plugins understand.
Json task_for(const Job& job, const TestsToRun& tests_to_run);

}  // namespace smart_tests
