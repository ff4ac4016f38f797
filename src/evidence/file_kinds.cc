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

}  // namespace

bool is_installed_package(std::string_view path) {
  return path.contains("node_modules/");
}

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

bool is_among_tests(std::string_view path) {
  static const RE2 k_test(
      R"((^|/)(tests?|specs?|__tests__|testdata|fixtures)/|(^|/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$)");
  return RE2::PartialMatch(path, k_test);
}

bool can_have_imports(std::string_view path) {
  return !is_installed_package(path) &&
         (is_source_file(path) || has_extension(path, {"astro", "css", "html", "inc", "less", "mdx", "sass", "scss"}));
}

bool is_importable_asset(std::string_view path) {
  return (has_extension(path, {"gql", "graphql", "json", "png", "svg", "yaml", "yml"}) || is_document(path) ||
          !test_of_snapshot(path).empty()) &&
         !is_installed_package(path);
}

bool is_document(std::string_view path) {
  return path.ends_with(".md") || path.ends_with(".rst") || path.ends_with(".adoc");
}

bool is_for_people(std::string_view path) {
  // Elsewhere, Markdown and folders named `docs` may be a site's content, or the input of tests.
  static const RE2 k_at_the_root(
      R"((docs?|changelog\.d|\.changeset|\.idea|\.vscode|\.devcontainer|\.github/(ISSUE|PULL_REQUEST)_TEMPLATE)/.*|)"
      R"((\.github/)?[^/]*\.(md|rst|adoc)|\.github/(dependabot|FUNDING)\.ya?ml|mkdocs\.yml|renovate\.json5?)");
  static const RE2 k_anywhere(
      R"((AUTHORS|CHANGELOG|CHANGES|CODEOWNERS|CONTRIBUTING|COPYING|LICEN[CS]E|NOTICE|README)(\.(md|rst|adoc|txt))?|)"
      R"(\.(clang-format|clang-tidy|editorconfig|flake8|git-blame-ignore-revs|gitignore|mailmap|pylintrc)|)"
      R"(\.(eslint|golangci|markdownlint|pre-commit-config|prettier|readthedocs|rubocop|stylelint)[\w.]*|)"
      R"((eslint|prettier)\.config\.\w+|\.?(codecov\.yml|mypy\.ini|ruff\.toml))");
  return RE2::FullMatch(path, k_at_the_root) ||
         (RE2::FullMatch(base_name(path), k_anywhere) && !path.contains("fixtures/") && !path.contains("testdata/"));
}

std::string test_of_snapshot(std::string_view path) {
  static const RE2 k_of_a_script(R"((.*/)?__snapshots__/([^/]+)\.snap)");
  static const RE2 k_of_playwright(R"((.*\.[cm]?[jt]sx?)-snapshots/.*)");
  static const RE2 k_of_syrupy(R"((.*/)?__snapshots__/(test_\w+|\w+_test)(?:\.ambr|/.*))");
  std::string start;
  std::string name;
  if (!path.contains("snapshots")) return "";
  if (RE2::FullMatch(path, k_of_a_script, &start, &name)) return start + name;
  if (RE2::FullMatch(path, k_of_syrupy, &start, &name)) return start + name + ".py";
  return RE2::FullMatch(path, k_of_playwright, &start) ? start : "";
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
      R"((?:(.*?)/)??(?:conftest\.py|(?:(?:playwright|cypress|jest|vite|vitest)\.config|\.mocharc|[\w-]+\.setup|setupTests|global-setup|support/(?:e2e|index|commands))\.[cm]?[jt]sx?))");
  const bool may_be_one = path.ends_with("conftest.py") ||
                          (is_web_source(path) && (path.contains(".config.") || path.contains(".mocharc") ||
                                                   path.contains("setup") || path.contains("support/")));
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
