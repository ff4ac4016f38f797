#include "setup/runner_guesses.h"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"

namespace smart_tests {
namespace {

using Words = std::vector<std::string>;

// A guess, and how many files look like its tests.
using CountedGuesses = std::vector<std::pair<std::size_t, RunnerGuess>>;

bool has(const ProjectFiles& files, const std::string& path) {
  return sorted_contains(files.paths, path);
}

std::size_t count_of(const ProjectFiles& files, const char* pattern) {
  const RE2 regex(pattern);
  return static_cast<std::size_t>(
      std::ranges::count_if(files.paths, [&](const std::string& path) { return RE2::PartialMatch(path, regex); }));
}

std::string pip_command(const ProjectFiles& files) {
  static const RE2 k_requirements(R"((test-|dev-)?requirements([-_/](dev|tests?))?\.txt)");
  std::string command = "pip install pytest";
  if (has(files, "setup.py") ||
      (has(files, "pyproject.toml") && files.text_of("pyproject.toml").contains("[build-system]")))
    command += " -e .";
  for (const auto& path : files.paths) command += RE2::FullMatch(path, k_requirements) ? " -r " + path : "";
  return command;
}

void guess_python(const ProjectFiles& files, CountedGuesses& guesses) {
  const std::size_t tests = count_of(files, R"((^|/)(test_[^/]*|[^/]*_test)\.py$)");
  if (tests == 0 && !has(files, "pytest.ini")) return;
  RunnerGuess guess{
      .profile = "pytest",
      .commands = {{"pytest"}, {"python3", "-m", "pytest"}},
      .toolchain = {"actions/setup-python@v5", R"({python-version: "3.x"})", "python:3", pip_command(files)}};
  // These come last, since they may create an environment.
  if (has(files, "uv.lock")) guess.commands.push_back({"uv", "run", "pytest"});
  if (has(files, "poetry.lock")) guess.commands.push_back({"poetry", "run", "pytest"});
  if (guess.commands.size() > 2) guess.toolchain.install += has(files, "uv.lock") ? " uv" : " poetry && poetry install";
  guesses.emplace_back(tests, std::move(guess));
}

// The package manager's name, and its command that installs exactly what the lock file says.
std::pair<std::string, std::string> package_manager(const ProjectFiles& files) {
  if (has(files, "pnpm-lock.yaml")) return {"pnpm", "corepack enable && pnpm install --frozen-lockfile"};
  if (has(files, "yarn.lock")) return {"yarn", "corepack enable && yarn install --frozen-lockfile"};
  return {"npm", has(files, "package-lock.json") ? "npm ci" : "npm install"};
}

void guess_javascript(const ProjectFiles& files, CountedGuesses& guesses) {
  if (!has(files, "package.json")) return;
  const Json package = about("package.json", [&] { return parse_json(files.text_of("package.json")); });
  static const Json::json_pointer k_script("/scripts/test");
  const std::string script =
      package.contains(k_script) && package[k_script].is_string() ? package[k_script].get<std::string>() : "";
  const auto [manager, install] = package_manager(files);
  const std::size_t tests = count_of(files, R"((\.(test|spec)|(^|/)(test|__tests__)/.*)\.[cm]?[jt]sx?$)");
  struct Runner {
    const char* profile;
    const char* package;
    const char* word;  // By which a script calls it.
    Words command;
  };
  for (const auto& runner :
       {Runner{"vitest", "vitest", "vitest", {"npx", "--no-install", "vitest", "run"}},
        Runner{"jest", "jest", "jest", {"npx", "--no-install", "jest"}},
        Runner{"mocha", "mocha", "mocha", {"npx", "--no-install", "mocha"}},
        Runner{"node-test", "", " --test", {"node", "--test"}},
        Runner{"playwright", "@playwright/test", "playwright", {"npx", "--no-install", "playwright", "test"}}}) {
    const bool is_in_script = RE2::PartialMatch(script, std::string(runner.word) + "( |$)");
    const bool is_installed = std::ranges::any_of(std::array{"devDependencies", "dependencies"}, [&](const char* key) {
      return package.contains(key) && package[key].contains(runner.package);
    });
    if (!is_in_script && !is_installed) continue;
    RunnerGuess guess{.profile = runner.profile,
                      .toolchain = {"actions/setup-node@v4", R"({node-version: "lts/*"})", "node:lts", install}};
    // The script comes first, since it has the project's own options.
    if (is_in_script) guess.commands.push_back({manager, "test"});
    guess.commands.push_back(runner.command);
    if (guess.profile == "playwright") guess.toolchain.install += " && npx playwright install --with-deps";
    guesses.emplace_back(tests + (is_in_script ? 1 : 0), std::move(guess));
  }
}

void guess_others(const ProjectFiles& files, CountedGuesses& guesses) {
  const auto add = [&](bool is_found, const char* tests, RunnerGuess guess) {
    if (is_found) guesses.emplace_back(count_of(files, tests), std::move(guess));
  };
  constexpr const char* k_jvm_tests = R"((^|/)src/test/.*\.(java|kt|scala|groovy)$)";
  constexpr const char* k_java = R"({distribution: temurin, java-version: "21"})";
  add(has(files, "go.mod"), R"(_test\.go$)",
      {"go-test", {{"go", "test", "./..."}}, {"actions/setup-go@v5", "{go-version: stable}", "golang:latest", ""}});
  add(has(files, "pom.xml"), k_jvm_tests,
      {"maven", {{has(files, "mvnw") ? "./mvnw" : "mvn", "test"}}, {"actions/setup-java@v4", k_java, "maven:3", ""}});
  add(count_of(files, R"(^(build|settings)\.gradle(\.kts)?$)") > 0, k_jvm_tests,
      {"gradle",
       {{has(files, "gradlew") ? "./gradlew" : "gradle", "test"}},
       {"actions/setup-java@v4", k_java, "gradle:jdk21", ""}});
  const bool has_bundle = has(files, "Gemfile");
  add(count_of(files, R"(^spec/.*_spec\.rb$)") > 0, R"(_spec\.rb$)",
      {"rspec",
       {has_bundle ? Words{"bundle", "exec", "rspec"} : Words{"rspec"}},
       {"ruby/setup-ruby@v1", "{ruby-version: ruby}", "ruby:3", has_bundle ? "bundle install" : "gem install rspec"}});
  add(has(files, "CMakeLists.txt"), R"((?i)test.*\.(c|cc|cpp|cxx)$)",
      {"ctest", {{"ctest", "--test-dir", "build"}}, {"", "", "gcc:latest", "cmake -B build && cmake --build build"}});
}

}  // namespace

std::vector<RunnerGuess> guess_runners(const ProjectFiles& files) {
  CountedGuesses counted;
  guess_python(files, counted);
  guess_javascript(files, counted);
  guess_others(files, counted);
  std::ranges::stable_sort(counted, std::greater<>(), &CountedGuesses::value_type::first);
  std::vector<RunnerGuess> guesses;
  guesses.reserve(counted.size());
  for (auto& [tests, guess] : counted) guesses.push_back(std::move(guess));
  return guesses;
}

}  // namespace smart_tests
