#include "cli/command.h"

namespace smart_tests {

Command root_command() {
  return {.name = "smart-tests",
          .help = "Picks the tests that a change is most likely to break, and splits them evenly across CI workers.",
          .options = {{"--dry-run", "", "Show the requests that would be made, and store nothing"},
                      {"--log-level", "LEVEL", "`audit` shows every request with its payload (warning)"},
                      {"--skip-cert-verification", "", "Do not check the server's certificate"},
                      {"--version", "", "Print the version"}},
          .children = {run_command(),
                       verify_command(),
                       doctor_command(),
                       {.name = "record",
                        .help = "Record builds, sessions and results",
                        .children = {record_build_command(), record_commit_command(), record_session_command(),
                                     record_tests_command(), record_attachment_command(), record_deployment_command()},
                        .not_built = {"coverage"}},
                       {.name = "update", .help = "Move an alias", .children = {update_alias_command()}},
                       subset_command(),
                       split_subset_command(),
                       {.name = "inspect",
                        .help = "Look into what was decided",
                        .children = {inspect_subset_command(), inspect_model_command(), inspect_tests_command()}},
                       {.name = "compare", .help = "Compare rankings", .children = {compare_subsets_command()}},
                       {.name = "stats", .help = "Show totals", .children = {stats_sessions_command()}},
                       tag_command(),
                       evaluate_command(),
                       train_command(),
                       import_command(),
                       export_command(),
                       serve_command(),
                       agent_command(),
                       token_command(),
                       backup_command()},
          .not_built = {"--plugins", "analyze", "detect-flakes", "gate", "get", "view"}};
}

}  // namespace smart_tests
