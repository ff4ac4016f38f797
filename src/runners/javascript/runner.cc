#include "runners/javascript/runner.h"

#include <algorithm>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/script_hooks.h"
#include "runners/runner_commands.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// The version of the copy that Node would load from this folder, or "".
std::string installed_version(const std::string& package) {
  for (auto folder = std::filesystem::current_path();; folder = folder.parent_path()) {
    const std::string file = folder / "node_modules" / package / "package.json";
    if (is_file(file)) return text_in(Json::parse(read_text(file), nullptr, false), "version");
    if (folder == folder.parent_path()) return "";
  }
}

}  // namespace

bool has_option(const Words& words, std::string_view name) {
  return std::ranges::any_of(
      words, [&](const std::string& word) { return before_first(word, "=") == name && !word.ends_with("=false"); });
}

void JavaScriptRunner::prepare(Job& job) const {
  const Words& command = job.command;
  const ScriptCall call = script_call(command);
  const Words words = call.words();
  require_reachable_runner(words, programs);
  if (!call.script.empty() && runner_in(words, programs).empty())
    throw UnsupportedCommand("`{}` does not name {}, which may not get our options", join(words, " "), name);
  if (!call.passes_options) throw UnsupportedCommand("the package manager would keep our options from {}", name);
  const Words arguments = arguments_in(command);
  if (!call.script.empty() && contains(arguments, "--"))
    throw UnsupportedCommand("{} gets a -- from the script, and takes no options after it", name);
  for (const auto& mode : with(other_modes, {"--help", "--version"})) {
    if (has_option(arguments, mode)) throw UnsupportedCommand("with {}, {} does not run the tests once", mode, name);
  }
  require_version(name, installed_version(package), oldest_version);
  if (control_script_hooks(job)) throw Error("a part of them would miss the coverage threshold of a post script");
}

Words JavaScriptRunner::arguments_in(const Words& command) const {
  const Words words = script_call(command).words();
  const auto program = find_runner(words, programs);
  return {(program == words.end() ? words.begin() : program) + 1, words.end()};
}

Words JavaScriptRunner::with_ours(const Words& command, const Words& options) const {
  // In `npm exec jest --`, the dashes are npm's.
  const auto program = find_runner(command, programs);
  const bool has_npms_dashes = base_name(command.front()) == "npm" && std::ranges::find(command, "--") > program;
  if (has_npms_dashes || !script_call(command).script.empty()) return with(command, options);
  return with_options(command, programs, options);
}

}  // namespace smart_tests
