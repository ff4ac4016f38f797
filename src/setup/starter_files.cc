#include "setup/starter_files.h"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"

namespace smart_tests {
namespace {

// A name goes into YAML, Groovy and the shell at once, so it may hold nothing that any of them reads.
std::string plain(const std::string& name, std::string_view what) {
  static const RE2 k_plain(R"([\pL\pN_.][\pL\pN_./+ -]*)");
  if (!RE2::FullMatch(name, k_plain))
    throw Error("{} '{}' cannot go into a pipeline: pass --ci none, and write your own", what, name);
  return name;
}

// A line whose placeholder has no value is left out.
std::string filled(std::string_view file, const Starter& starter) {
  static const RE2 k_odd(R"([^\w.-])");
  std::string name = starter.name;
  RE2::GlobalReplace(&name, k_odd, "_");
  const Toolchain& tools = starter.toolchain;
  const std::map<std::string, std::string> values{
      {"@PROFILE@", starter.profile},
      {"@NAME@", name},
      {"@BRANCH@", plain(starter.default_branch, "the branch")},
      {"@FOLDER@", starter.folder.empty() ? "" : plain(starter.folder, "the folder")},
      {"@ACTION@", tools.action},
      {"@ACTION_INPUT@", tools.action_input},
      {"@BUILD@", tools.build},
      {"@CALIBRATE@", calibration_line(starter)},
      {"@IMAGE@", tools.image},
      {"@INSTALL@", tools.install.empty() ? "echo Nothing to install" : tools.install}};
  std::string text;
  for (const auto line : lines_of(pipeline_templates().at(file))) {
    std::string done = std::string(line) + "\n";
    for (const auto& [placeholder, value] : values) {
      if (done.contains(placeholder)) done = value.empty() ? "" : replace_all(done, placeholder, value);
    }
    text += done;
  }
  return text;
}

}  // namespace

CiSystem guess_ci_system(std::span<const std::string> paths, std::string_view remote) {
  if (sorted_contains(paths, std::string(".gitlab-ci.yml"))) return CiSystem::gitlab;
  if (sorted_contains(paths, std::string("Jenkinsfile"))) return CiSystem::jenkins;
  if (std::ranges::any_of(paths, [](const std::string& path) { return path.starts_with(".github/workflows/"); }))
    return CiSystem::github;
  if (remote.contains("gitlab")) return CiSystem::gitlab;
  return remote.contains("github") ? CiSystem::github : CiSystem::none;
}

std::string settings_text(const Starter& starter) {
  std::vector<std::string> words;
  words.reserve(starter.command.size());
  // A JSON string is a TOML string too.
  for (const auto& word : starter.command) words.push_back(json_text(word));
  return fmt::format("# The command that runs all tests, for `smart-tests run {0}`.\n[run.{0}]\ncommand = [{1}]\n",
                     starter.profile, join(words, ", "));
}

std::string calibration_line(const Starter& starter) {
  const std::string& build = starter.toolchain.build;
  return "smart-tests calibrate " + starter.profile + (build.empty() ? "" : fmt::format(R"( --setup "{}")", build));
}

StarterFile pipeline_for(CiSystem system, const Starter& starter, std::span<const std::string> paths) {
  const std::string package =
      "Put the .tar.gz of smart-tests where CI can fetch it, and set the variable SMART_TESTS_PACKAGE to its URL.";
  const std::string tools = "Check the pipeline's lines that install your project's dependencies. They are a guess.";
  if (system == CiSystem::github)
    return {".github/workflows/smart-tests.yml", filled("github.yml", starter), {package, tools}};
  const bool is_gitlab = system == CiSystem::gitlab;
  StarterFile file{
      is_gitlab ? ".gitlab-ci.yml" : "Jenkinsfile",
      filled(is_gitlab ? "gitlab.yml" : "Jenkinsfile", starter),
      {is_gitlab ? package : "Install smart-tests on an agent, and give that agent the label `smart-tests`.", tools}};
  if (is_gitlab) {
    append(file.steps_left,
           {"Add a nightly pipeline schedule, and a weekly one with the variable CALIBRATE=1.",
            R"(Turn off "Use separate caches for protected branches", so that merge requests get what is learned.)"});
  }
  if (sorted_contains(paths, file.path)) {
    file.path = is_gitlab ? ".gitlab/smart-tests.yml" : "smart-tests.Jenkinsfile";
    file.steps_left.emplace_back(is_gitlab ? "Add `include: .gitlab/smart-tests.yml` to .gitlab-ci.yml. If its "
                                             "`stages` lack `test`, give the new job a `stage`."
                                           : "Make a multibranch job with the script path smart-tests.Jenkinsfile.");
  }
  return file;
}

}  // namespace smart_tests
