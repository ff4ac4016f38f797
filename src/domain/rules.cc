#include "domain/rules.h"

#include <algorithm>

#include "base/digest.h"
#include "base/glob.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

std::string runner_spelling(const TestPath& test) {
  const std::string file = test.file();
  const std::string module = module_name(file);
  std::vector<std::string> names;
  for (auto& component : test.components()) {
    std::string& name = component["name"];
    if (component["type"] == "class" && !file.empty()) {
      if (name == module) continue;
      if (name.starts_with(module + ".")) name = replace_all(name.substr(module.size() + 1), ".", "::");
    }
    names.push_back(name);
  }
  return join(names, file.empty() ? "." : "::");
}

}  // namespace

std::vector<std::string> default_run_all() {
  return {"*.lock",
          "*.lockfile",
          "package-lock.json",
          "npm-shrinkwrap.json",
          "pnpm-lock.yaml",
          "bun.lockb",
          "packages.lock.json",
          "go.mod",
          "go.sum",
          "package.json",
          "requirements*.txt",
          "pyproject.toml",
          "setup.py",
          "setup.cfg",
          "tox.ini",
          "pytest.ini",
          "Gemfile",
          "Cargo.toml",
          "composer.json",
          "pom.xml",
          "build.gradle",
          "build.gradle.kts",
          "settings.gradle",
          "settings.gradle.kts",
          "build.sbt",
          "CMakeLists.txt",
          "Makefile",
          "meson.build",
          "MODULE.bazel",
          "WORKSPACE",
          "*.csproj"};
}

std::string Rules::run_all_trigger(std::span<const std::string> changed_files) const {
  for (const auto& path : changed_files) {
    if (std::ranges::any_of(run_all, [&](const auto& pattern) { return path_rule_matches(pattern, path); }))
      return path;
  }
  return {};
}

bool Rules::is_critical(const TestPath& test) const {
  if (critical.empty()) return false;
  const std::string file = test.file();
  const std::string spelling = runner_spelling(test);
  return std::ranges::any_of(critical, [&](const std::string& pattern) {
    if (pattern == spelling || path_rule_matches(pattern, spelling)) return true;
    // A class or function takes in its cases and parameters, and a critical case makes its file critical.
    if (spelling.starts_with(pattern + "::") || spelling.starts_with(pattern + "[")) return true;
    return !file.empty() && path_rule_matches(test.depth() == 1 ? before_first(pattern, "::") : pattern, file);
  });
}

std::string Rules::digest() const {
  return digest_of({join(run_all, "\n"), join(critical, "\n"), std::to_string(learning_share.value_or(-1))});
}

}  // namespace smart_tests
