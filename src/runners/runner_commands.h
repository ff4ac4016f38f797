#pragma once

// Checks whether a driver can work a command, as far as that shows without running it. This comes before the listing,
// because a listing through a command that drops our arguments would run the whole suite and all else that it does.

#include <filesystem>

#include "runners/driver.h"

namespace smart_tests {

// Returns the file that a shell would run for `program`, with links followed. It is empty if there is none.
std::filesystem::path file_of_program(const std::string& program);

// The first word that is one of the runner's `programs`, or the end.
Words::const_iterator find_runner(const Words& command, const Words& programs);

// Returns the command up to and including the first word that is one of the runner's `programs`, or no words if there
// is none.
Words runner_in(const Words& command, const Words& programs);

// Throws UnsupportedCommand if a task runner, a shell or a script would keep added arguments from the runner. Returns
// whether they are known to arrive, because the command names the runner or is a script that passes them on.
bool require_arguments_to_arrive(const Words& command, const Words& programs);

// Throws UnsupportedCommand if the runner starts in a container or on another machine, where our files are not.
void require_this_machine(const Words& command, const Words& programs);

// Makes both checks above, for a driver that adds arguments and exchanges files with the runner.
bool require_reachable_runner(const Words& command, const Words& programs);

// Whether this part of a command asks a coverage tool to enforce a threshold.
bool names_coverage_check(std::string_view text);

// The first of `options` that the command has after the runner's name, with or without `=VALUE`, or "".
std::string option_among(const Words& command, const Words& programs, const Words& options);

// Throws UnsupportedCommand if the command has one of `options`, with which the runner does no ordinary run of tests.
void require_ordinary_run(const Words& command, const Words& programs, const Words& options);

}  // namespace smart_tests
