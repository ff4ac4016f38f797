#include "setup/test_script.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/shell_words.h"
#include "base/text.h"

namespace smart_tests {
namespace {

using Words = std::vector<std::string>;

constexpr int k_deepest_nesting = 4;

Words command_outside_a_script(std::string_view text) {
  // Of the runners, only Mocha expands a glob as a shell would.
  if (text.contains('$') || (text.contains('*') && !text.contains("mocha"))) return {};
  Words words = words_of_one_call(text).value_or(Words());
  const auto program = std::ranges::find_if(words, [](const std::string& word) { return !word.contains('='); });
  if (program == words.end()) return {};
  const bool has_variables = program != words.begin();
  if (*program != "node" && *program != "npx") words.insert(program, {"npx", "--no-install"});
  if (has_variables) words.insert(words.begin(), "env");
  return words;
}

struct Package {
  const std::map<std::string, std::string>& scripts;
  const std::string& manager;
};

// `is_in_place` is false once a step has changed the folder or the variables of those that follow it.
void add_steps(const Package& package, const std::string& name, int depth, bool is_in_place,
               std::vector<ScriptStep>& steps) {
  static const RE2 k_script_call(R"((?:npm|yarn|pnpm) +(?:run(?:-script)? +)?(?:-s +|--silent +)?(\S+))");
  static const RE2 k_change_of_place(R"((cd|export|source|\.) .*)");
  const auto parts = split(package.scripts.at(name), "&&");
  for (const auto part : parts) {
    const std::string text(trim(part));
    std::string inner;
    if (RE2::FullMatch(text, k_script_call, &inner) && package.scripts.contains(inner) && depth < k_deepest_nesting) {
      add_steps(package, inner, depth + 1, is_in_place, steps);
      continue;
    }
    const Words command = parts.size() == 1 ? Words{package.manager, "run", name} : command_outside_a_script(text);
    steps.push_back({.text = text, .command = is_in_place ? command : Words()});
    is_in_place = is_in_place && !RE2::FullMatch(text, k_change_of_place);
  }
}

}  // namespace

std::vector<ScriptStep> steps_of_test_script(const std::map<std::string, std::string>& scripts,
                                             const std::string& package_manager) {
  std::vector<ScriptStep> steps;
  if (scripts.contains("test")) add_steps({.scripts = scripts, .manager = package_manager}, "test", 0, true, steps);
  if (steps.size() == 1) steps.front().command = {package_manager, "test"};
  return steps;
}

}  // namespace smart_tests
