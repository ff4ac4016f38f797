#include "domain/file_names.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/text.h"

namespace smart_tests {
namespace {

constexpr auto k_source_extensions = std::to_array<std::string_view>(
    {"bats", "c",     "cc",     "cjs",    "clj",   "cpp", "cs", "cxx",  "dart", "erl", "ex",  "exs", "feature",
     "fs",   "go",    "groovy", "h",      "hh",    "hpp", "hs", "java", "jl",   "js",  "jsx", "kt",  "lua",
     "m",    "mjs",   "ml",     "mm",     "mts",   "php", "pl", "pm",   "py",   "r",   "R",   "rb",  "robot",
     "rs",   "scala", "sh",     "svelte", "swift", "t",   "ts", "tsx",  "vb",   "vue", "zig"});
constexpr auto k_data_extensions = std::to_array<std::string_view>(
    {"bmp",  "bzl",  "conf", "config", "crt",  "css",   "csv",  "env",        "envrc", "gif",  "graphql",
     "gz",   "hpi",  "html", "ini",    "jar",  "jelly", "jpeg", "jpg",        "jpi",   "json", "jsonl",
     "key",  "list", "lock", "md",     "mod",  "pem",   "png",  "properties", "proto", "rz",   "sh",
     "snap", "sql",  "sum",  "svg",    "toml", "txt",   "xml",  "yaml",       "yml",   "zip"});

// This runs for every file of a repository, and comparing the first letters first saves most calls of memcmp.
bool has_extension_among(std::string_view path, std::span<const std::string_view> extensions) {
  const auto dot = path.rfind('.');
  const auto extension = dot == std::string_view::npos ? "" : path.substr(dot + 1);
  return !extension.empty() && std::ranges::any_of(extensions, [&](std::string_view each) {
    return each.front() == extension.front() && each == extension;
  });
}

}  // namespace

std::string normal_path(std::string_view path) {
  if (!path.contains('\\') && !path.contains("//") && !path.contains("/.") && !path.starts_with('.') &&
      !path.ends_with('/'))
    return std::string(path);
  const std::string slashed = replace_all(path, "\\", "/");
  const bool rooted = slashed.starts_with('/');
  std::vector<std::string_view> kept;
  for (const auto segment : split(slashed, "/")) {
    if (segment == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (!segment.empty() && segment != "." && (segment != ".." || !rooted)) {
      kept.push_back(segment);
    }
  }
  std::string normal = rooted ? "/" : "";
  for (const auto segment : kept) normal.append(segment).append("/");
  if (!kept.empty()) normal.pop_back();
  return normal;
}

bool is_absolute_path(std::string_view path) {
  return path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/");
}

std::string_view base_name(std::string_view path) {
  return after_last(path, "/");
}

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.contains('/') ? path.rfind('/') : 0);
}

bool is_source_file(std::string_view path) {
  return has_extension_among(path, k_source_extensions);
}

std::string module_name(std::string_view path) {
  if (is_source_file(path)) path = path.substr(0, path.rfind('.'));
  std::string dotted(path);
  std::ranges::replace(dotted, '/', '.');
  return dotted;
}

bool is_support_file(std::string_view path) {
  return base_name(path) == "__init__.py" || base_name(path) == "conftest.py";
}

bool is_named_as_test(std::string_view path) {
  static const RE2 k_name(
      R"((?i:^test|[._-](test|spec)s?\.)|(Tests?|Spec|IT|Suite)\.|\.(feature|t|bats|robot|cy\.\w+)$)");
  return base_name(path).starts_with("test") || RE2::PartialMatch(base_name(path), k_name);
}

bool looks_like_test_file(std::string_view path) {
  static const RE2 k_test(
      R"(\.test\.|\.spec\.|_test\.|_spec\.|Test\.|Spec\.|test/|tests/|__tests__/|(^|/)test_[^/]*\.py$)");
  static const RE2 k_no_test(
      R"(BUILD|Makefile|Dockerfile|LICENSE|\.(gitignore|gitkeep|keep)$|(^|[^a-z])(rsa|blank|taglib)($|[^a-z]))");
  // Every alternative in `k_test` contains "est" or "pec", so this rejects most paths without the regex.
  if (!path.contains("est") && !path.contains("pec")) return false;
  if (!RE2::PartialMatch(path, k_test)) return false;
  if (has_extension_among(path, k_data_extensions)) {
    return false;
  }
  // The names in `k_no_test` do not rule out source files: `id_rsa` is not a test, but `test_rsa.py` is.
  return is_source_file(path) || !RE2::PartialMatch(path, k_no_test);
}

}  // namespace smart_tests
