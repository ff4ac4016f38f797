#pragma once

#include <span>
#include <string>
#include <vector>

#include "domain/mark.h"

namespace smart_tests {

class Context;

// As it is stored: the name of a file or folder that is here counts from the repository's root. Throws Error.
std::string pattern_here(Context& context, const std::string& given);

// With --test-suite, --by and --reason.
std::vector<Mark> marks_for(Context& context, const std::string& tag, std::span<const std::string> tests);

}  // namespace smart_tests
