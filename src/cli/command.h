#pragma once

// The tree of commands, from which parsing, the help, the manual and completion are all made. To add a command, write
// commands/NAME.cc with a function `Command NAME_command()` that gives its name, help, options and `run`. Declare that
// function here, and add it to the tree in command.cc.

#include <string>
#include <vector>

#include "base/arguments.h"

namespace smart_tests {

class Context;

// A command, a group of commands such as `record`, or a runner profile below a command. Its options are legal anywhere
// after its name on the command line.
struct Command {
  std::string name;
  std::string help;
  std::vector<OptionSpec> options;
  std::string positionals;  // The help's name for the arguments that are not options. Empty if it takes none.
  std::vector<Command> children;

  // Carries out the command and returns the exit code. It is null for a group, and for a runner profile, which uses its
  // parent's function.
  int (*run)(Context&) = nullptr;

  // Options and subcommands of CloudBees Smart Tests that this version lacks. They are refused by name.
  std::vector<std::string> not_built;
};

Command root_command();

// Each of these is defined in the file of its name in commands/, or else in aliases.cc or manual.cc there.
Command agent_command();
Command backup_command();
Command calibrate_command();
Command compare_subsets_command();
Command complete_command();
Command detect_flakes_command();
Command doctor_command();
Command evaluate_command();
Command explain_command();
Command export_command();
Command gate_command();
Command health_command();
Command import_command();
Command init_command();
Command inspect_model_command();
Command inspect_subset_command();
Command inspect_tests_command();
Command manual_command();
Command prune_command();
Command quarantine_command();
Command record_attachment_command();
Command record_build_command();
Command record_commit_command();
Command record_coverage_command();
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
