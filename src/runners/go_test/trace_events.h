#pragma once

// Turns the events that go_tracer.go has noted in each test binary into the log of runners/trace_log.h.

#include <string>

#include "domain/json.h"

namespace smart_tests {

// `folder` has the files of the test binaries, and `plan` says what was built:
//
//   root       The repository's folder.
//   files      The log's lines that declare the functions, in the order of their numbers.
//   clients    The numbers of the functions that may connect to a server, and `servers` those that may start one.
//   shared     The files that every test depends on.
//   packages   By import path, the files and folders that all its tests depend on.
//   examples   By import path, the files that have examples.
std::string go_trace_log(const Json& plan, const std::string& folder);

}  // namespace smart_tests
