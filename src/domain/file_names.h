#pragma once

// What can be told from the name of a file alone.

#include <string>
#include <string_view>

namespace smart_tests {

// With `/` for `\`, and `.`, `..` and `//` collapsed. Nothing is left of ".".
std::string normal_path(std::string_view path);

// Starts with `/` or a drive letter.
bool is_absolute_path(std::string_view path);

std::string_view base_name(std::string_view path);
std::string_view folder_of(std::string_view path);

// Has the extension of a programming language.
bool is_source_file(std::string_view path);

// The file as reports name it: `a/b.py` is `a.b`. Other files than source keep their extension, as in pytest.
std::string module_name(std::string_view path);

// Listed beside tests, but known to hold none: `__init__.py` and `conftest.py`.
bool is_support_file(std::string_view path);

// Its own name, whatever its folder, says that it holds tests: `test_a.py`, `CartTest.java`, `a.spec.ts`.
bool is_named_as_test(std::string_view path);

// The rule of `--get-tests-from-guess`.
bool looks_like_test_file(std::string_view path);

}  // namespace smart_tests
