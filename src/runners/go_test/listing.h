#pragma once

// Lists the tests that a `go test` command would run, as cheaply as Go allows.

#include "runners/go_test/command.h"

namespace smart_tests {

// `pattern` is the part of -run that applies to whole tests. It also sets `job.configuration` to the packages that
// have to be built although none of their tests is listed, one on each line.
Listing list_go_tests(Job& job, const GoCommand& command, const std::string& pattern);

}  // namespace smart_tests
