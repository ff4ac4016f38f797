#pragma once

// Turns the tests that a user names on the command line into patterns and marks. A mark puts a tag, or the quarantine,
// on the tests that match a pattern.

#include <span>
#include <string>
#include <vector>

#include "domain/mark.h"

namespace smart_tests {

class Context;

// Returns a pattern in the form that is stored. If it names a file or folder that exists here, that name is made
// relative to the repository's root. Throws Error if the pattern is not valid.
std::string pattern_here(Context& context, const std::string& given);

// Makes a mark with this tag for each of `tests`. The other fields come from --test-suite, --by and --reason.
std::vector<Mark> marks_for(Context& context, const std::string& tag, std::span<const std::string> tests);

}  // namespace smart_tests
