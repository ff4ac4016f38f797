#include "setup/runner_guesses.h"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"
#include "setup/test_script.h"

namespace smart_tests {
namespace {

using Words = std::vector<std::string>;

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

void guess_python(const ProjectFiles& files, const std::string& named, std::vector<RunnerGuess>& guesses) {
  const std::size_t tests = count_of(files, R"((^|/)(test_[^/]*|[^/]*_test)\.py$)");
  if (tests == 0 && !has(files, "pytest.ini") && named != "pytest") return;
  RunnerGuess guess{
      .profile = "pytest",
      .commands = {{"pytest"}, {"python3", "-m", "pytest"}},
      .toolchain = {"actions/setup-python@v5", R"({python-version: "3.x"})", "python:3", pip_command(files)},
      .test_files = tests};
  for (const std::string folder : {".venv", "venv"}) {
    if (files.exists(folder + "/bin/pytest")) guess.commands.push_back({folder + "/bin/python", "-m", "pytest"});
  }
  // These come last, since they may create an environment.
  if (has(files, "uv.lock")) guess.commands.push_back({"uv", "run", "pytest"});
  if (has(files, "poetry.lock")) guess.commands.push_back({"poetry", "run", "pytest"});
  if (has(files, "uv.lock") || has(files, "poetry.lock"))
    guess.toolchain.install += has(files, "uv.lock") ? " uv" : " poetry && poetry install";
  guesses.push_back(std::move(guess));
}

// The package manager's name, and its command that installs exactly what the lock file says.
std::pair<std::string, std::string> package_manager(const ProjectFiles& files) {
  // A package of a workspace has its lock file further up.
  std::string up;
  for (std::size_t level = 0; level <= files.depth; ++level, up += "../") {
    if (files.exists(up + "pnpm-lock.yaml")) return {"pnpm", "corepack enable && pnpm install --frozen-lockfile"};
    if (files.exists(up + "yarn.lock")) return {"yarn", "corepack enable && yarn install --frozen-lockfile"};
    if (files.exists(up + "package-lock.json")) return {"npm", "npm ci"};
  }
  return {"npm", "npm install"};
}

std::map<std::string, std::string> scripts_of(const Json& package) {
  std::map<std::string, std::string> scripts;
  if (!package.contains("scripts")) return scripts;
  for (const auto& [name, text] : package["scripts"].items()) {
    if (text.is_string()) scripts[name] = text.get<std::string>();
  }
  return scripts;
}

// Takes the script's own call, since the runner may find fewer tests without the project's options. No one command can
// stand for several calls.
bool take_from_script(std::span<const ScriptStep> steps, const char* word, RunnerGuess& guess) {
  const RE2 call(std::string(word) + "( |$)");
  const auto is_call = [&](const ScriptStep& step) { return RE2::PartialMatch(step.text, call); };
  const auto calls = std::ranges::count_if(steps, is_call);
  if (calls > 0) guess.commands.clear();
  for (const auto& step : steps) {
    if (!is_call(step)) guess.left_out.push_back(step.text);
    if (is_call(step) && calls == 1 && !step.command.empty()) guess.commands = {step.command};
  }
  return calls > 0;
}

void guess_javascript(const ProjectFiles& files, const std::string& named, std::vector<RunnerGuess>& guesses) {
  const Json package = has(files, "package.json")
                           ? about("package.json", [&] { return parse_json(files.text_of("package.json")); })
                           : Json();
  const auto [manager, install] = package_manager(files);
  const auto steps = steps_of_test_script(scripts_of(package), manager);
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
    const bool is_installed = std::ranges::any_of(std::array{"devDependencies", "dependencies"}, [&](const char* key) {
      return package.contains(key) && package[key].contains(runner.package);
    });
    RunnerGuess guess{.profile = runner.profile,
                      .commands = {runner.command},
                      .toolchain = {"actions/setup-node@v4", R"({node-version: "lts/*"})", "node:lts", install}};
    const bool is_in_script = take_from_script(steps, runner.word, guess);
    if (!is_in_script && !is_installed && named != runner.profile) continue;
    guess.test_files = tests + (is_in_script ? 1 : 0);
    if (guess.profile == "playwright") guess.toolchain.install += " && npx playwright install --with-deps";
    guesses.push_back(std::move(guess));
  }
}

void guess_others(const ProjectFiles& files, const std::string& named, std::vector<RunnerGuess>& guesses) {
  const auto add = [&](bool is_found, const char* tests, RunnerGuess guess) {
    if (!is_found && named != guess.profile) return;
    guess.test_files = count_of(files, tests);
    guesses.push_back(std::move(guess));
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
      {"ctest",
       {{"ctest", "--test-dir", "build"}},
       {"", "", "gcc:latest", "command -v cmake || (apt-get update && apt-get install -y cmake)",
        "cmake -B build && cmake --build build"}});
}

}  // namespace

std::vector<RunnerGuess> guess_runners(const ProjectFiles& files, const std::string& named) {
  std::vector<RunnerGuess> guesses;
  guess_python(files, named, guesses);
  guess_javascript(files, named, guesses);
  guess_others(files, named, guesses);
  std::erase_if(guesses, [&](const RunnerGuess& guess) { return !named.empty() && guess.profile != named; });
  std::ranges::stable_sort(guesses, std::greater<>(), &RunnerGuess::test_files);
  return guesses;
}

Toolchain toolchain_for(const RunnerGuess& guess, std::span<const std::string> command) {
  static const RE2 k_environment(R"(([\w.][\w.-]*)/bin/(?:pytest|python[\d.]*))");
  Toolchain toolchain = guess.toolchain;
  if (std::string folder; guess.profile == "pytest" && RE2::FullMatch(command.front(), k_environment, &folder))
    toolchain.install = fmt::format("python3 -m venv {0} && . {0}/bin/activate && {1}", folder, toolchain.install);
  return toolchain;
}

std::vector<std::string> inner_projects(const ProjectFiles& files) {
  static const RE2 k_manifest(R"((.+)/(go\.mod|package\.json))");
  static const RE2 k_sample(R"((^|/)(node_modules|vendor|testdata|_*fixtures?_*|examples?)/)");
  std::vector<std::string> folders;
  for (const auto& path : files.paths) {
    std::string folder;
    if (!RE2::FullMatch(path, k_manifest, &folder) || RE2::PartialMatch(path, k_sample) || !files.exists(path))
      continue;
    if (path.ends_with(".mod") || scripts_of(Json::parse(files.text_of(path), nullptr, false)).contains("test"))
      folders.push_back(std::move(folder));
  }
  return folders;
}

}  // namespace smart_tests
