#include "drivers/runner_commands.h"

#include <re2/re2.h>

#include <algorithm>
#include <fstream>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// The words before the runner that may name a program, by their places.
std::vector<std::size_t> wrappers_in(const Words& command, const Words& programs) {
  std::vector<std::size_t> places;
  for (std::size_t n = 0; n < command.size() && !contains(programs, base_name(command[n])); ++n) {
    const std::string before = n == 0 ? "" : command[n - 1];
    const bool is_value = before.starts_with("--") && before != "--" && !before.contains('=');
    if (!is_value && !command[n].starts_with('-') && !command[n].contains('=')) places.push_back(n);
  }
  return places;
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
bool is_closed_shell(const Words& command, std::size_t place) {
  static const RE2 k_text_option("-[a-z]*c[a-z]*");
  if (!contains(std::array{"sh", "bash", "dash", "ksh", "zsh"}, base_name(command[place]))) return false;
  for (std::size_t n = place + 1; n + 1 < command.size() && !is_file(command[n]); ++n) {
    if (RE2::FullMatch(command[n], k_text_option))
      return !passes_arguments_on(command[n + 1]) || n + 2 == command.size();
  }
  return false;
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

Words runner_in(const Words& command, const Words& programs) {
  const auto runner =
      std::ranges::find_if(command, [&](const std::string& word) { return contains(programs, base_name(word)); });
  return runner == command.end() ? Words() : Words(command.begin(), runner + 1);
}

bool require_arguments_to_arrive(const Words& command, const Words& programs) {
  constexpr std::array k_task_runners{"bazel", "cmake", "ctest", "gmake", "invoke", "just", "mage",
                                      "make",  "meson", "ninja", "rake",  "task",   "xmake"};
  bool is_script = false;
  for (const std::size_t place : wrappers_in(command, programs)) {
    const std::string& word = command[place];
    const bool keeps_options = contains(std::array{"tox", "nox"}, base_name(word)) && !contains(command, "--");
    if (contains(k_task_runners, base_name(word)) || keeps_options || is_closed_shell(command, place))
      throw UnsupportedCommand("`{}` would not pass our arguments on to the runner", word);
    const std::string file = place == 0 ? file_of_program(word).string() : word;
    if (!is_shell_script(file)) continue;
    is_script = true;
    if (!passes_arguments_on(read_bytes(open_for_reading(file).get(), file)))
      throw UnsupportedCommand(R"({} does not pass its arguments on to the runner, as "$@" would)", word);
  }
  return is_script || !runner_in(command, programs).empty();
}

void require_this_machine(const Words& command, const Words& programs) {
  constexpr std::array k_elsewhere{"adb", "docker", "docker-compose", "kubectl", "nerdctl", "podman", "ssh", "vagrant"};
  for (const std::size_t place : wrappers_in(command, programs)) {
    if (contains(k_elsewhere, base_name(command[place])))
      throw UnsupportedCommand("`{}` starts the runner where our files are not: call smart-tests in there",
                               command[place]);
  }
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
