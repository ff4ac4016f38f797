#pragma once

// Answers what a block of an outline belongs to, and what a file defines.

#include <optional>
#include <string>
#include <string_view>

#include "impact/outline.h"

namespace smart_tests {

// Whether the block lies in nothing but classes and control statements, and so runs when its file is imported.
bool runs_on_import(const Outline& outline, BlockId block);

// The statement that is or holds the block, and runs on import.
BlockId owner_of(const Outline& outline, BlockId block);

// The outermost class that is or holds the block, or 0. An inner class is reached through the outer one.
BlockId class_of(const Outline& outline, BlockId block);

// The name of the innermost function or class that is or holds the block.
std::string_view definition_around(const Outline& outline, BlockId block);

// Whether the file defines the name at its top level.
bool defines(const Outline& outline, std::string_view name);

// The last word of the module that an import takes its names from.
std::string_view imported_module(const Outline& outline, BlockId block);

// Whether Python looks the name up by itself, as it does `__eq__`.
bool is_special_name(std::string_view name);

// For a file such as `conftest.py`, the folder of the tests that the runner loads it for.
std::optional<std::string_view> folder_served_by(const std::string& path);

}  // namespace smart_tests
