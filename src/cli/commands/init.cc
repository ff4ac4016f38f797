#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/branches.h"
#include "checkout/default_branch.h"
#include "checkout/git.h"
#include "cli/command.h"
#include "cli/values.h"
#include "execute/context.h"
#include "execute/runner_trial.h"
#include "runners/profile.h"
#include "setup/starter_files.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

std::vector<RunnerGuess> guesses_here(const Workspace& workspace, std::span<const std::string> paths) {
  const std::string here = workspace.folder.empty() ? "" : workspace.folder + "/";
  std::vector<std::string> below;
  for (const auto& path : paths) {
    if (path.starts_with(here)) below.push_back(path.substr(here.size()));
  }
  return guess_runners({.paths = below, .text_of = read_text});
}

// The command line goes before the settings, and those before what the files suggest.
std::vector<RunnerGuess> guesses_asked(Context& context, std::vector<RunnerGuess> guesses) {
  const auto& words = context.arguments().positionals;
  if (!words.empty()) {
    const std::string& profile = profile_named(words.front()).name;
    std::erase_if(guesses, [&](const RunnerGuess& guess) { return guess.profile != profile; });
    if (guesses.empty()) guesses.push_back({.profile = profile});
  }
  for (auto& guess : guesses) {
    const auto set = context.settings().runs.find(guess.profile);
    if (set != context.settings().runs.end() && !set->second.command.empty()) guess.commands = {set->second.command};
    if (words.size() > 1) guess.commands = {{words.begin() + 1, words.end()}};
  }
  if (guesses.empty() || guesses.front().commands.empty())
    throw Error(
        "no test runner is recognised in this folder: name it and its command, as in `smart-tests init pytest -- "
        "pytest`");
  return guesses;
}

CiSystem ci_system_asked(const Arguments& arguments, const Git& git, std::span<const std::string> paths) {
  if (!arguments.has("--ci")) return guess_ci_system(paths, git.run({"remote", "get-url", "origin"}).output);
  const std::string name = choice_of(arguments, "--ci", {k_ci_system_names.begin(), k_ci_system_names.end()});
  return static_cast<CiSystem>(std::ranges::find(k_ci_system_names, name) - k_ci_system_names.begin());
}

std::string default_branch_here(Context& context, const Git& git) {
  Branches branches(git);
  const std::string current(trim(git.run({"branch", "--show-current"}).output));
  const std::string name =
      default_branch(configured_default_branch(context.settings(), context.ci()), branches, current);
  if (!name.empty()) return name;
  return current.empty() ? "main" : current;
}

bool is_confirmed(const Arguments& arguments) {
  if (arguments.has("--yes") || !input_is_terminal()) return true;
  say("Write this? [Y/n]");
  std::string answer;
  return std::getline(std::cin, answer) && contains(std::array{"", "y", "yes"}, lower(trim(answer)));
}

// Returns false if the user declines.
bool show_and_write(Context& context, std::vector<StarterFile> files) {
  const Workspace& workspace = context.workspace();
  const auto is_taken = [&](const StarterFile& file) {
    return std::filesystem::exists(std::filesystem::symlink_status(workspace.absolute(file.path)));
  };
  for (const auto& file : files) {
    if (is_taken(file) && bytes_if_any(workspace.absolute(file.path)) == file.text) continue;
    print(fmt::format("\n==> {}{} <==\n{}", file.path,
                      is_taken(file) ? " is there already, and stays as it is. Add what it lacks of this:" : "",
                      file.text));
  }
  std::erase_if(files, is_taken);
  say("");
  if (files.empty()) say("There is nothing new to write.");
  if (context.dry_run() || (!files.empty() && !is_confirmed(context.arguments()))) return false;
  for (const auto& file : files) {
    write_file(workspace.absolute(file.path), file.text);
    say("Wrote " + file.path);
  }
  return true;
}

void say_what_comes_next(const std::string& profile, const std::vector<std::string>& for_ci) {
  say("");
  say("Next, commit the files. Then try it here:");
  for (const auto& [words, why] : {std::pair{"run " + profile, "run all tests, and learn from them"},
                                   {"calibrate " + profile, "measure how few tests are enough"},
                                   {"run " + profile + " --confidence 90%", "after an edit, run only those"}})
    say(fmt::format("  smart-tests {:{}}  # {}", words, profile.size() + 21, why));
  say("");
  say("For CI:");
  for (const auto& step : for_ci) say("  - " + step);
}

int run(Context& context) {
  const Workspace& workspace = context.workspace();
  if (!workspace.in_git)
    throw Error("this folder is not in a Git repository, and tests are chosen by what Git shows has changed");
  const Git git(workspace.root);
  auto paths = workspace.files();
  sort_unique(paths);
  const CiSystem system = ci_system_asked(context.arguments(), git, paths);
  const auto guesses = guesses_asked(context, guesses_here(workspace, paths));
  const WorkingRunner runner = first_working_runner(guesses);
  for (const auto& other : guesses) {
    if (other.profile != runner.guess.profile)
      say(fmt::format("There may be tests of {0} too: see `smart-tests init {0}`.", other.profile));
  }
  const Starter starter{.profile = runner.guess.profile,
                        .command = runner.command,
                        .toolchain = runner.guess.toolchain,
                        .name = std::string(after_last(workspace.root, "/")),
                        .folder = workspace.folder,
                        .default_branch = default_branch_here(context, git)};
  std::vector<StarterFile> files{{.path = k_settings_file, .text = settings_text(starter)}};
  std::vector<std::string> for_ci{
      "No pipeline was asked for or recognised. `smart-tests init --ci github`, `gitlab` or `jenkins` writes one."};
  if (system != CiSystem::none) {
    // A pipeline that an earlier `init` wrote is not taken for the project's own.
    std::erase_if(paths, [&](const std::string& path) {
      return (path == ".gitlab-ci.yml" || path == "Jenkinsfile") &&
             bytes_if_any(workspace.absolute(path)).contains("smart-tests run");
    });
    for_ci = files.emplace_back(pipeline_for(system, starter, paths)).steps_left;
  }
  if (show_and_write(context, std::move(files))) say_what_comes_next(starter.profile, for_ci);
  return 0;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .help = "Detect the test runner and the CI system, and write the settings and a pipeline",
          .options = {{"--ci", "SYSTEM", "github, gitlab, jenkins or none (from the repository)"},
                      {"--yes", "", "Write the files without asking, as it does without a terminal"}},
          .positionals = "[PROFILE [-- COMMAND...]]",
          .run = run};
}

}  // namespace smart_tests
