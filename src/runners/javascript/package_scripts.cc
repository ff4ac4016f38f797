#include "runners/javascript/package_scripts.h"

#include <algorithm>
#include <array>

#include "base/shell_words.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr int k_deepest_nesting = 8;

// Whether a package manager's option leaves the choice of script alone. Other options may choose another package, whose
// scripts are not known here.
bool is_harmless_option(const std::string& word) {
  return contains(std::array{"-s", "--silent", "-q", "--quiet", "--if-present", "--color", "--no-color"}, word) ||
         word.starts_with("--loglevel=");
}

Words words_of(const std::string& name, std::string_view script) {
  auto words = words_of_one_call(script);
  if (!words) throw UnsupportedCommand("the script `{}` is more than one call of the runner", name);
  return std::move(*words);
}

struct ScriptRequest {
  std::string name;
  Words arguments;
  bool passes_options = true;
};

// Returns nothing if the command calls no script of the package in this folder.
std::optional<ScriptRequest> request_in(const Words& command, const Json& scripts) {
  auto word = std::ranges::find_if(command, is_package_manager);
  if (word == command.end()) return std::nullopt;
  const std::string manager(base_name(*word));
  const auto next = [&] { word = std::find_if_not(word + 1, command.end(), is_harmless_option); };
  next();
  const bool has_run = word != command.end() && (*word == "run" || *word == "run-script");
  if (has_run) next();
  if (word == command.end()) return std::nullopt;
  const std::string name = !has_run && manager != "yarn" && (*word == "t" || *word == "tst") ? "test" : *word;
  if (!scripts.contains(name)) return std::nullopt;
  Words arguments(word + 1, command.end());
  const auto dashes = std::ranges::find(arguments, "--");
  if (manager == "npm") {
    const auto is_npm_option = [](const std::string& each) {
      return each.starts_with('-') && !is_harmless_option(each);
    };
    if (const auto option = std::find_if(arguments.begin(), dashes, is_npm_option); option != dashes)
      throw UnsupportedCommand("npm takes {} for itself, which may change the script that runs", *option);
    if (dashes == arguments.end()) return ScriptRequest{.name = name, .arguments = arguments, .passes_options = false};
    arguments.erase(dashes);
  } else if (manager == "yarn" && !is_file(".yarnrc.yml") && !arguments.empty() && dashes == arguments.begin()) {
    // Yarn 1 drops a leading --. Later versions pass it on, and are recognised by their .yarnrc.yml.
    arguments.erase(dashes);
  }
  const bool pnpm_keeps_options = manager == "pnpm" && !has_run && name == "test";
  return ScriptRequest{.name = name, .arguments = std::move(arguments), .passes_options = !pnpm_keeps_options};
}

}  // namespace

bool is_package_manager(const std::string& word) {
  return contains(std::array{"npm", "yarn", "pnpm"}, base_name(word));
}

Json package_scripts() {
  return is_file("package.json") ? field(Json::parse(read_text("package.json"), nullptr, false), "scripts") : Json();
}

Words ScriptCall::words() const {
  return with(script, arguments);
}

ScriptCall script_call(const Words& command) {
  const Json scripts = package_scripts();
  auto request = request_in(command, scripts);
  if (!request) return {.arguments = command};
  ScriptCall call{.arguments = std::exchange(request->arguments, {})};
  for (int depth = 0; request; ++depth, request = request_in(call.script, scripts)) {
    const std::string& name = request->name;
    if (depth == k_deepest_nesting) throw UnsupportedCommand("the script `{}` calls itself", name);
    call.names.push_back(name);
    call.passes_options &= request->passes_options;
    // The words before an inner call of the package manager, such as a variable or a wrapper, still apply and are kept.
    call.script.erase(std::ranges::find_if(call.script, is_package_manager), call.script.end());
    append(call.script, with(words_of(name, text_in(scripts, name.c_str())), request->arguments));
  }
  return call;
}

ScriptCall script_call_if_known(const Words& command) {
  try {
    return script_call(command);
  } catch (const UnsupportedCommand&) {
    return {.arguments = command};
  }
}

Words ready_for_options(Words command) {
  const auto manager = std::ranges::find_if(command, is_package_manager);
  if (command.end() - manager < 2) return command;
  const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
  if (base_name(*manager) == "npm") {
    if (std::find(manager, command.end(), "--") == command.end()) command.emplace_back("--");
  } else if (base_name(*manager) == "pnpm" && manager[1] == "test" && std::none_of(manager, command.end(), is_option)) {
    command.insert(manager + 1, "run");
  }
  return command;
}

}  // namespace smart_tests
