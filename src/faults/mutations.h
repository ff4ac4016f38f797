#pragma once

// Makes faults by swapping an operator, for a project whose history gives too few.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// Gives up to `most` versions of the file, each with one swap on a line of its own. The lines are drawn by their text.
std::vector<std::string> mutations_of(std::string_view path, std::string_view text, std::size_t most);

}  // namespace smart_tests
