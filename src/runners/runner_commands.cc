#include "runners/runner_commands.h"

#include <re2/re2.h>

#include <algorithm>
#include <fstream>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "runners/javascript/package_scripts.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Returns the positions of the words before the runner that may name a program.
std::vector<std::size_t> wrappers_in(const Words& command, const Words& programs) {
  std::vector<std::size_t> positions;
  const auto runner = static_cast<std::size_t>(find_runner(command, programs) - command.begin());
  for (std::size_t n = 0; n < runner; ++n) {
    const std::string before = n == 0 ? "" : command[n - 1];
    const bool is_value = before.starts_with("--") && before != "--" && !before.contains('=');
    if (!is_value && !command[n].starts_with('-') && !command[n].contains('=')) positions.push_back(n);
  }
  return positions;
}

bool passes_arguments_on(const std::string& script) {
  static const RE2 k_all_arguments(R"(\$\{?[@*])", RE2::Latin1);
  return RE2::PartialMatch(script, k_all_arguments);
}

bool is_shell_script(const std::string& path) {
  static const RE2 k_first_line(R"(^#!.*[/ ](ba|da|k|z)?sh\b)", RE2::Latin1);
  if (!is_file(path)) return false;
  std::string start(128, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return path.ends_with(".sh") || RE2::PartialMatch(start, k_first_line);
}

// After the text of -c comes the shell's own name, and only then the arguments that "$@" stands for.
bool is_shell_that_drops_arguments(const Words& command, std::size_t position) {
  static const RE2 k_text_option("-[a-z]*c[a-z]*");
  if (!contains(std::array{"sh", "bash", "dash", "ksh", "zsh"}, base_name(command[position]))) return false;
  for (std::size_t n = position + 1; n + 1 < command.size() && !is_file(command[n]); ++n) {
    if (RE2::FullMatch(command[n], k_text_option))
      return !passes_arguments_on(command[n + 1]) || n + 2 == command.size();
  }
  return false;
}

// Whether this word of the command is a program that keeps further arguments, or hands them to several programs.
bool is_task_runner(const std::string& word, const Words& command, const Words& programs) {
  constexpr std::array k_task_runners{"bazel", "cmake", "ctest", "gmake", "invoke", "just", "lerna", "mage",
                                      "make",  "meson", "ninja", "nx",    "rake",   "task", "turbo", "xmake"};
  const auto name = base_name(word);
  if (name == "tox" || name == "nox") return !contains(command, "--");
  if (name == "node") {
    const auto runs_script = [](const std::string& each) { return before_first(each, "=") == "--run"; };
    return std::any_of(command.begin(), find_runner(command, programs), runs_script);
  }
  // A package manager that does not name the runner calls a script, which may do anything.
  return is_package_manager(word) ? runner_in(command, programs).empty() : contains(k_task_runners, name);
}

}  // namespace

std::filesystem::path file_of_program(const std::string& program) {
  const std::string folders = program.contains('/') ? "." : environment("PATH");
  for (const auto folder : split(folders, ":")) {
    const auto file = std::filesystem::path(folder) / program;
    if (is_file(file.string())) return std::filesystem::canonical(file);
  }
  return {};
}

Words::const_iterator find_runner(const Words& command, const Words& programs) {
  // npx takes a version after the name, as in `npx jest@29`.
  return std::ranges::find_if(
      command, [&](const std::string& word) { return contains(programs, before_first(base_name(word), "@")); });
}

Words runner_in(const Words& command, const Words& programs) {
  const auto runner = find_runner(command, programs);
  return runner == command.end() ? Words() : Words(command.begin(), runner + 1);
}

bool require_arguments_to_arrive(const Words& command, const Words& programs) {
  bool is_script = false;
  for (const std::size_t position : wrappers_in(command, programs)) {
    const std::string& word = command[position];
    if (is_task_runner(word, command, programs) || is_shell_that_drops_arguments(command, position))
      throw UnsupportedCommand("`{}` would not pass our arguments on to the runner", word);
    const std::string file = position == 0 ? file_of_program(word).string() : word;
    if (!is_shell_script(file)) continue;
    is_script = true;
    if (!passes_arguments_on(read_bytes(open_for_reading(file).get(), file)))
      throw UnsupportedCommand(R"({} does not pass its arguments on to the runner, as "$@" would)", word);
  }
  return is_script || !runner_in(command, programs).empty();
}

void require_this_machine(const Words& command, const Words& programs) {
  constexpr std::array k_elsewhere{"adb", "docker", "docker-compose", "kubectl", "nerdctl", "podman", "ssh", "vagrant"};
  for (const std::size_t position : wrappers_in(command, programs)) {
    if (contains(k_elsewhere, base_name(command[position])))
      throw UnsupportedCommand("`{}` starts the runner where our files are not: call smart-tests in there",
                               command[position]);
  }
}

bool require_reachable_runner(const Words& command, const Words& programs) {
  require_this_machine(command, programs);
  return require_arguments_to_arrive(command, programs);
}

bool names_coverage_check(std::string_view text) {
  static const RE2 k_check(R"(check-coverage|fail[-_]under|--100\b)");
  return RE2::PartialMatch(std::string(text), k_check);
}

std::string option_among(const Words& command, const Words& programs, const Words& options) {
  for (std::size_t n = runner_in(command, programs).size(); n < command.size(); ++n) {
    if (const auto name = before_first(command[n], "="); contains(options, name)) return std::string(name);
  }
  return "";
}

void require_ordinary_run(const Words& command, const Words& programs, const Words& options) {
  if (const std::string option = option_among(command, programs, options); !option.empty())
    throw UnsupportedCommand("with {} it is no ordinary run of tests", option);
}

}  // namespace smart_tests
