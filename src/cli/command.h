#pragma once

#include <string>
#include <vector>

#include "base/arguments.h"

namespace smart_tests {

class Context;

// A word of the command line. Its options are legal anywhere after it.
struct Command {
  std::string name;
  std::string help;
  std::vector<OptionSpec> options;
  std::string positionals;  // What the help calls them; empty if it takes none.
  std::vector<Command> children;

  // Gives the exit code. A runner profile has none, and runs its parent's.
  int (*run)(Context&) = nullptr;

  // Options and subcommands of CloudBees Smart Tests that this version lacks. They are refused by name.
  std::vector<std::string> not_built;
};

Command root_command();

// Each is defined in the file of its name, or in aliases.cc or manual.cc.
Command agent_command();
Command backup_command();
Command compare_subsets_command();
Command complete_command();
Command detect_flakes_command();
Command doctor_command();
Command evaluate_command();
Command export_command();
Command gate_command();
Command health_command();
Command import_command();
Command inspect_model_command();
Command inspect_subset_command();
Command inspect_tests_command();
Command manual_command();
Command prune_command();
Command quarantine_command();
Command record_attachment_command();
Command record_build_command();
Command record_commit_command();
Command record_deployment_command();
Command record_session_command();
Command record_tests_command();
Command report_command();
Command run_command();
Command serve_command();
Command split_subset_command();
Command stats_savings_command();
Command stats_sessions_command();
Command subset_command();
Command tag_command();
Command token_command();
Command train_command();
Command ui_command();
Command update_alias_command();
Command verify_command();
Command view_command();
Command webhook_command();

}  // namespace smart_tests
