#pragma once

// Reads the import statements of any language from its lines. import_resolver.h then finds the files that they mean.

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// The keys under which the settings of Jest, Vitest, Playwright, Cypress and Mocha name files that all tests load.
constexpr std::array<std::string_view, 8> k_set_up_keys{"globalSetup", "globalTeardown",     "require",
                                                        "setupFiles",  "setupFilesAfterEnv", "snapshotSerializers",
                                                        "supportFile", "testEnvironment"};

// The value of such a key, as an import.
std::string set_up_import(std::string_view value);

// What these lines import, include or require, sorted. Each is a path with `/`, and a relative one starts with `.`.
// The values of `k_set_up_keys` count too, and so do the quoted names of documents, which a test may read.
std::vector<std::string> imports_of(std::span<const std::string_view> lines);

}  // namespace smart_tests
