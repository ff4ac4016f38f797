#include "runners/javascript/script_hooks.h"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/javascript/package_scripts.h"
#include "runners/plugins.h"
#include "runners/runner_commands.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Returns the package's scripts whose names are `prefix` followed by one of `names`.
Words hooks_of(const Words& names, const std::string& prefix) {
  const Json scripts = package_scripts();
  Words hooks;
  for (const auto& name : names) {
    if (scripts.contains(prefix + name)) hooks.push_back(prefix + name);
  }
  return hooks;
}

// Package managers read their settings from variables, from the home folder, and from this folder or one above it.
bool has_own_script_shell() {
  static const RE2 k_setting(R"((?im)^\s*"?(script-?shell|shell-?emulator)\b)", RE2::Latin1);
  const auto sets_it = [](const std::filesystem::path& folder) {
    return std::ranges::any_of(std::array{".npmrc", ".yarnrc", "pnpm-workspace.yaml"}, [&](const char* name) {
      return is_file(folder / name) && RE2::PartialMatch(read_text(folder / name), k_setting);
    });
  };
  for (const char* name : {"npm_config_script_shell", "NPM_CONFIG_SCRIPT_SHELL", "pnpm_config_script_shell"}) {
    if (!environment(name).empty()) return true;
  }
  for (auto folder = std::filesystem::current_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (sets_it(folder)) return true;
  }
  return sets_it(environment("HOME"));
}

}  // namespace

bool control_script_hooks(Job& job) {
  Words names = script_call(job.command).names;
  const Words pre = hooks_of(names, "pre");
  const Words post = hooks_of(names, "post");
  if (pre.empty() && post.empty()) return false;
  if (has_own_script_shell())
    throw UnsupportedCommand("with a script-shell of its own, a listing would repeat the script `{}`",
                             (pre.empty() ? post : pre).front());
  const std::string shell = job.scratch.new_file("script_shell.sh", plugins().at("script_shell.sh"));
  std::filesystem::permissions(shell, std::filesystem::perms::owner_all);
  if (access(shell.c_str(), X_OK) != 0)
    throw UnsupportedCommand("its pre and post scripts need a temporary folder in which programs may run");
  names.pop_back();
  job.variables = {"npm_config_script_shell=" + shell,
                   "pnpm_config_script_shell=" + shell,
                   "SMART_TESTS_OUTER_SCRIPTS=" + join(names, "|"),
                   "SMART_TESTS_PRE_SCRIPTS=" + join(pre, "|"),
                   "SMART_TESTS_POST_SCRIPTS=" + join(post, "|"),
                   "SMART_TESTS_NODE_OPTIONS=" + environment("NODE_OPTIONS")};
  return std::ranges::any_of(
      post, [](const std::string& name) { return names_coverage_check(text_in(package_scripts(), name.c_str())); });
}

void mark_waiting_call(const Job& job, Call& call) {
  if (!job.variables.empty() && !job.only_lists) call.variables.emplace_back("SMART_TESTS_STAGE=waiting");
}

void mark_last_call(const Job& job, const TestsToRun& tests_to_run, std::vector<Call>& calls) {
  if (job.variables.empty()) return;
  for (auto& call : calls) {
    const bool is_last = &call == &calls.back() && !tests_to_run.is_quarantine;
    // The variables of a runner that has started cannot be changed.
    if (job.waiting && &call == &calls.front() && !is_last) write_file(job.waiting->folder() + "/early", "");
    append(call.variables, job.variables);
    call.variables.emplace_back(is_last ? "SMART_TESTS_STAGE=last" : "SMART_TESTS_STAGE=early");
  }
}

std::string post_script_of(const Job& job) {
  const Words post = hooks_of(script_call_if_known(job.command).names, "post");
  return post.empty() ? "" : post.back();
}

}  // namespace smart_tests
