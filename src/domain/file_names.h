#pragma once

// Functions that work on the name of a file alone, without reading the file system.

#include <string>
#include <string_view>

namespace smart_tests {

// Replaces `\` with `/`, and collapses `.`, `..` and `//`. The path "." becomes empty.
std::string normal_path(std::string_view path);

// Starts with `/` or a drive letter.
bool is_absolute_path(std::string_view path);

std::string_view base_name(std::string_view path);
std::string_view folder_of(std::string_view path);

// Has the extension of a programming language.
bool is_source_file(std::string_view path);

// The name that reports use for the file: `a/b.py` becomes `a.b`. A file that is not source code keeps its extension,
// as it does in pytest.
std::string module_name(std::string_view path);

// Whether this is `__init__.py` or `conftest.py`, which are often listed beside tests but hold none.
bool is_support_file(std::string_view path);

// Whether the file's own name, ignoring its folder, says that it holds tests: `test_a.py`, `CartTest.java`,
// `a.spec.ts`.
bool is_named_as_test(std::string_view path);

// Whether `--get-tests-from-guess` would take this for a test file.
bool looks_like_test_file(std::string_view path);

}  // namespace smart_tests
