#pragma once

// What a file's path says about its part in the dependency graph. Nothing here looks at the content.

#include <optional>
#include <string>
#include <string_view>

namespace smart_tests {

// The text after the last dot of the file's name, or "" if it has no dot.
std::string_view extension_of(std::string_view path);

// The file's name up to its first dot: `cart` for `shop/cart.test.ts`.
std::string_view stem_of(std::string_view path);

// Whether the file is source code whose name or folder marks it as a test.
bool is_test_by_name(std::string_view path);

// Whether the file is a test, or lies among tests. This is stricter: `testing.py` may be a part of the product.
bool is_among_tests(std::string_view path);

bool is_installed_package(std::string_view path);

// Whether the file is worth reading for imports. Stylesheets and HTML have them too.
bool can_have_imports(std::string_view path);

// Whether the file is data or an image that source code may import, so that the graph needs a node for it.
bool is_importable_asset(std::string_view path);

// Whether the file is Markdown, reStructuredText or AsciiDoc.
bool is_document(std::string_view path);

// Whether the file is there for people, editors or linters: documentation, a licence, or such a tool's settings.
// It affects only the tests that are seen to use it.
bool is_for_people(std::string_view path);

// For a stored snapshot of Jest, Vitest, Playwright or syrupy, the path of the test file that it belongs to. Else "".
std::string test_of_snapshot(std::string_view path);

// Whether the file's language can use a class without importing it, as Java does within a package and Rails anywhere.
bool uses_classes_without_imports(std::string_view path);

// Whether the file is JavaScript, TypeScript or a kind of page. Only those can be routes or configure a web tool.
bool is_web_source(std::string_view path);

// Whether Nuxt makes the file available without an import: a component, a composable or a utility.
bool is_auto_imported_by_nuxt(std::string_view path);

// For a file that a runner loads before the tests, such as `conftest.py`, the folder of the tests that it applies to.
std::optional<std::string_view> folder_set_up_by(std::string_view path);

// For an `__init__.py`, its package's folder with the final slash. Python runs that file whenever a module below the
// folder is imported, so a change to it affects them all.
std::optional<std::string_view> python_package_of(std::string_view path);

}  // namespace smart_tests
