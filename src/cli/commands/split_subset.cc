#include "base/sorted.h"
#include "cli/output/subset_output.h"
#include "cli/output/subset_summary.h"
#include "cli/values.h"
#include "execute/context.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const Profile& profile = profile_named(arguments.command.back());
  const auto id = arguments.parsed("--subset-id", parse_subset_id);
  if (!id) throw Error("--subset-id is required");
  Spelling spelling(context.workspace(), arguments.value("--base"), arguments.has("--no-base-path-inference"));
  SubsetContext names{.arguments = arguments, .spelling = spelling};
  auto split = split_of(profile, names);
  if (!split) throw Error("--bin is required");
  split->job = context.ci().job;

  context.audit([&] { return slice_requests(*id, *split); });
  if (context.dry_run()) return 0;
  const SubsetAnswer answer = context.service().selection.split_subset(*id, *split, wanted_for(profile, names));
  summarise(answer, context.service().selection.find_subset(*id, AnswerDetail::no_tests).session, context);
  deliver_selectors(answer, profile, names);
  return 0;
}

}  // namespace

Command split_subset_command() {
  Command command{.name = "split-subset",
                  .help = "Print one bin of what `subset --split` selected",
                  .options = {{"--subset-id", "ID", "What `subset --split` printed, or @FILE (required)"}},
                  .children = profile_commands(),
                  .run = run,
                  .not_built = {"--split-by-groups", "--split-by-groups-with-rest", "--split-by-groups-output-dir"}};
  append(command.options, bin_options());
  append(command.options, output_options());
  for (auto& profile : command.children) profile.positionals.clear();
  return command;
}

}  // namespace smart_tests
