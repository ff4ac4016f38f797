#pragma once

// Reads the import statements of any language from its lines. import_resolver.h then finds the files that they mean.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// What these lines import, include or require, sorted. Each is a path with `/`, and a relative one starts with `.`.
std::vector<std::string> imports_of(std::span<const std::string_view> lines);

}  // namespace smart_tests
