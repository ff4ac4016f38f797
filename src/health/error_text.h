#pragma once

// Reads the text of a failure, as any runner writes it, for the error itself and for the lines that it points to.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "domain/test_path.h"

namespace smart_tests {

// The one line that says what went wrong, without the source code, stack and headings around it.
std::string error_line(std::string_view errors, const TestPath& test);

// Masks whatever differs from one run to the next: numbers, addresses, ids and temporary files.
std::string masked(std::string line);

struct SourceLine {
  std::string file;  // As the text spells it.
  std::uint32_t line = 0;

  bool operator==(const SourceLine&) const = default;
};

// The place nearest to the error comes first.
std::vector<SourceLine> lines_named_in(std::string_view errors);

}  // namespace smart_tests
