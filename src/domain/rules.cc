#include "domain/rules.h"

#include <algorithm>

#include "base/digest.h"
#include "base/glob.h"
#include "base/text.h"

namespace smart_tests {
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
          "*[-_]requirements.txt",
          "**/requirements/*.txt",
          "constraints*.txt",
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

std::string Rules::digest() const {
  Digest digest;
  digest.add(join(run_all, "\n"))
      .add(critical_tag)
      .add(tags_are_listed ? 1 : 0)
      .add(std::to_string(learning_share.value_or(-1)));
  for (const PatternTable* table : {&tags, &paths, &routes}) {
    for (const auto& [key, patterns] : *table) digest.add(key).add(join(patterns, "\n"));
    digest.add("");
  }
  if (!traces) digest.add("no traces");
  return digest.hex();
}

}  // namespace smart_tests
