#include "base/error.h"
#include "base/sorted.h"
#include "cli/command.h"
#include "cli/output/subset_output.h"
#include "cli/output/subset_summary.h"
#include "cli/subset_request.h"
#include "cli/values.h"
#include "execute/subset_query.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const Profile& profile = profile_named(arguments.command.back());
  Spelling spelling(context.workspace(), arguments.value("--base"), arguments.has("--no-base-path-inference"));
  SubsetContext names{.arguments = arguments, .spelling = spelling, .inputs = arguments.positionals};
  const SessionName name = session_of(arguments);
  SubsetRequest request = request_of(context, profile, names);
  request.session = name;
  Session session;
  const auto answer = obtain_subset(context, profile, std::move(request), session);
  if (!answer) return 0;

  const PublicId id = answer->subset.id;
  if (const auto path = arguments.value("--subset-id-file")) write_file(*path, fmt::format("{}\n", id));
  if (arguments.has("--print-input-snapshot-id")) {
    print_snapshot(*answer);
    return 0;
  }
  summarise(*answer, session, context);
  if (arguments.has("--split")) {
    print(fmt::format("subset/{}\n", id));
  } else {
    deliver_selectors(*answer, profile, names);
  }
  return 0;
}

}  // namespace

Command subset_command() {
  Command command{.name = "subset",
                  .help = "Print the tests to run",
                  .options = {{"--session", "SESSION", "What `record session` printed, or @FILE (required)"}},
                  .children = profile_commands(),
                  .run = run,
                  .not_built = {"--from-github-actions", "--from-jenkins"}};

  append(command.options, selection_options());
  append(command.options, output_options());
  append(command.options,
         {{"--get-tests-from-previous-sessions", "", "Choose among the tests that earlier sessions ran"},
          {"--get-tests-from-guess", "", "Choose among the tracked files that look like tests"},
          {"--split", "", "Print subset/ID, for `split-subset`"},
          {"--subset-id-file", "FILE", "Write the subset's id"},
          {"--non-blocking", "", ""}});
  return command;
}

}  // namespace smart_tests
