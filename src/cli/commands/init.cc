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

std::vector<std::string> paths_below(const std::string& folder, std::span<const std::string> paths) {
  const std::string here = folder.empty() ? "" : folder + "/";
  std::vector<std::string> below;
  for (const auto& path : paths) {
    if (path.starts_with(here)) below.push_back(path.substr(here.size()));
  }
  return below;
}

// The command line goes before the settings, and those before what the files suggest.
std::vector<RunnerGuess> guesses_asked(Context& context, const ProjectFiles& files) {
  const auto& words = context.arguments().positionals;
  const std::string named = words.empty() ? "" : profile_named(words.front()).name;
  auto guesses = guess_runners(files, named);
  if (guesses.empty() && !named.empty() && (words.size() > 1 || context.settings().runs.contains(named)))
    guesses.push_back({.profile = named});
  for (auto& guess : guesses) {
    const auto set = context.settings().runs.find(guess.profile);
    if (set != context.settings().runs.end() && !set->second.command.empty()) guess.commands = {set->second.command};
    if (words.size() > 1) guess.commands = {{words.begin() + 1, words.end()}};
  }
  if (guesses.empty())
    throw Error(
        "no test runner is recognised in this folder: name it and its command, as in `smart-tests init {} -- COMMAND`",
        named.empty() ? "pytest" : named);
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
  std::string name = default_branch(configured_default_branch(context.settings(), context.ci()), branches, current);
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

// What the project may test that the chosen command does not.
std::vector<std::string> gaps_of(const RunnerGuess& chosen, std::span<const RunnerGuess> guesses,
                                 const ProjectFiles& files) {
  std::vector<std::string> gaps;
  gaps.reserve(chosen.left_out.size() + guesses.size() + 1);
  for (const auto& step : chosen.left_out)
    gaps.push_back(fmt::format("The `test` script also calls `{}`. Do that yourself, here and in CI.", step));
  for (const auto& other : guesses) {
    if (other.profile != chosen.profile)
      gaps.push_back(fmt::format("There may be tests of {0} too: see `smart-tests init {0}`.", other.profile));
  }
  if (const auto folders = inner_projects(files); !folders.empty())
    gaps.push_back(fmt::format("These folders may have tests of their own: {:.300}.", join(folders, ", ")));
  return gaps;
}

void say_list(const std::string& heading, std::span<const std::string> items) {
  if (items.empty()) return;
  say("");
  say(heading);
  for (const auto& item : items) say("  - " + item);
}

void say_what_comes_next(const Starter& starter, bool lacks_command, const std::vector<std::string>& for_ci) {
  const std::string& profile = starter.profile;
  say("");
  if (lacks_command) say(fmt::format("First add [run.{}] to {}, as shown above.", profile, k_settings_file));
  say("Next, commit the files. Then try it here:");
  const std::string& build = starter.toolchain.build;
  const std::string run = fmt::format("{}smart-tests run {}", build.empty() ? "" : build + " && ", profile);
  for (const auto& [command, why] : {std::pair{run, "run all tests, and learn from them"},
                                     {calibration_line(starter), "measure how few tests are enough"},
                                     {run + " --confidence 90%", "after an edit, run only those"}})
    say(fmt::format("  {:{}}  # {}", command, run.size() + 17, why));
  say_list("For CI:", for_ci);
}

int run(Context& context) {
  const Workspace& workspace = context.workspace();
  if (!workspace.in_git)
    throw Error("this folder is not in a Git repository, and tests are chosen by what Git shows has changed");
  const Git git(workspace.root);
  auto paths = workspace.files();
  sort_unique(paths);
  const CiSystem system = ci_system_asked(context.arguments(), git, paths);
  const auto below = paths_below(workspace.folder, paths);
  const ProjectFiles project{.paths = below,
                             .text_of = read_text,
                             .exists = is_file,
                             .depth = workspace.folder.empty() ? 0 : split(workspace.folder, "/").size()};
  const auto guesses = guesses_asked(context, project);
  const WorkingRunner runner = first_working_runner(guesses);
  const Starter starter{.profile = runner.guess.profile,
                        .command = runner.command,
                        .toolchain = toolchain_for(runner.guess, runner.command),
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
  const auto set = context.settings().runs.find(starter.profile);
  const bool lacks_command = is_file(workspace.absolute(k_settings_file)) &&
                             (set == context.settings().runs.end() || set->second.command != starter.command);
  if (show_and_write(context, std::move(files))) say_what_comes_next(starter, lacks_command, for_ci);
  say_list(fmt::format("`{}` may not be all that your project tests:", join(starter.command, " ")),
           gaps_of(runner.guess, guesses, project));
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
