#pragma once

// Formats the tables that commands print.

#include <string>
#include <vector>

namespace smart_tests {

using TableRows = std::vector<std::vector<std::string>>;

// A Markdown table, padded so that it also reads well in a terminal. The first row is the header.
std::string markdown_table(TableRows rows);

}  // namespace smart_tests
