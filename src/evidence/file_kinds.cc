#include "evidence/file_kinds.h"

#include <re2/re2.h>

#include <algorithm>
#include <initializer_list>

#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  const auto extension = extension_of(path);
  return !extension.empty() && std::ranges::any_of(extensions, [&](std::string_view each) {
    return each.front() == extension.front() && each == extension;
  });
}

bool is_installed_package(std::string_view path) {
  return path.contains("node_modules/");
}

}  // namespace

std::string_view extension_of(std::string_view path) {
  const auto dot = path.rfind('.');
  return dot == std::string_view::npos || path.substr(dot).contains('/') ? "" : path.substr(dot + 1);
}

std::string_view stem_of(std::string_view path) {
  return before_first(base_name(path), ".");
}

bool is_test_by_name(std::string_view path) {
  return is_source_file(path) && (is_named_as_test(path) || looks_like_test_file(path));
}

bool can_have_imports(std::string_view path) {
  return !is_installed_package(path) &&
         (is_source_file(path) || has_extension(path, {"astro", "css", "html", "inc", "less", "mdx", "sass", "scss"}));
}

bool is_importable_asset(std::string_view path) {
  return has_extension(path, {"gql", "graphql", "json", "md", "png", "svg", "yaml", "yml"}) &&
         !is_installed_package(path);
}

bool uses_classes_without_imports(std::string_view path) {
  return has_extension(path, {"cs", "ex", "exs", "fs", "groovy", "java", "kt", "php", "rb", "scala", "swift", "vb"});
}

bool is_web_source(std::string_view path) {
  return has_extension(
      path, {"astro", "cjs", "cts", "html", "js", "jsx", "md", "mdx", "mjs", "mts", "svelte", "ts", "tsx", "vue"});
}

bool is_auto_imported_by_nuxt(std::string_view path) {
  static const RE2 k_nuxt(R"((^|/)(components/.*\.vue|(composables|utils)/[^/]*\.[jt]s)$)");
  return has_extension(path, {"vue", "js", "ts"}) && (path.contains("compo") || path.contains("utils/")) &&
         RE2::PartialMatch(path, k_nuxt);
}

std::optional<std::string_view> folder_set_up_by(std::string_view path) {
  static const RE2 k_set_up(
      R"((?:(.*?)/)??(?:conftest\.py|(?:(?:playwright|cypress|jest|vitest)\.config|[\w-]+\.setup|setupTests|global-setup|support/(?:e2e|index|commands))\.[cm]?[jt]sx?))");
  const bool may_be_one =
      path.ends_with("conftest.py") ||
      (is_web_source(path) && (path.contains(".config.") || path.contains("setup") || path.contains("support/")));
  re2::StringPiece folder;
  // RE2 is many times faster when it captures nothing, and nearly every path fails that first match.
  if (!may_be_one || !RE2::FullMatch(path, k_set_up) || !RE2::FullMatch(path, k_set_up, &folder)) return std::nullopt;
  return path.substr(0, folder.size());
}

std::optional<std::string_view> python_package_of(std::string_view path) {
  const auto name = base_name(path);
  return name == "__init__.py" ? std::optional(path.substr(0, path.size() - name.size())) : std::nullopt;
}

}  // namespace smart_tests
