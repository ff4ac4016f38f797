#include "base/sorted.h"
#include "cli/output/group_files.h"
#include "cli/output/subset_output.h"
#include "cli/output/subset_summary.h"
#include "cli/values.h"
#include "execute/context.h"

namespace smart_tests {
namespace {

// An empty list could be taken to mean that nothing needs to run.
void require_candidates(const Arguments& arguments, std::size_t candidates) {
  if (candidates == 0 && !arguments.has("--output-exclusion-rules"))
    throw Error("the suite had no recorded tests to choose from; run it in full once, or add --output-exclusion-rules");
}

int split_by_groups(Context& context, PublicId id, const Profile& profile, SubsetContext& names) {
  for (const char* option : {"--split-by-groups", "--split-by-groups-with-rest"})
    context.arguments().forbid_with(option, {"--bin", "--same-bin", "--rest"});
  if (context.dry_run()) return 0;
  adopt_plan(context.service().selection.find_subset(id, AnswerDetail::whole_plan).subset.plan, profile, names);
  names.candidates = names.plan->paths(names.plan->all());
  require_candidates(context.arguments(), names.candidates.size());
  write_group_files(context.service().selection.split_by_groups(id), profile, names);
  return 0;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const Profile& profile = profile_named(arguments.command.back());
  const auto id = arguments.parsed("--subset-id", parse_subset_id);
  if (!id) throw Error("--subset-id is required");
  Spelling spelling(context.workspace(), arguments.value("--base"), arguments.has("--no-base-path-inference"));
  SubsetContext names{.arguments = arguments, .spelling = spelling};
  if (arguments.has("--split-by-groups") || arguments.has("--split-by-groups-with-rest"))
    return split_by_groups(context, *id, profile, names);
  auto split = split_of(profile, names);
  if (!split) throw Error("--bin is required, or --split-by-groups");
  split->job = context.ci().job;

  context.audit([&] { return slice_requests(*id, *split); });
  if (context.dry_run()) return 0;
  const SubsetAnswer answer = context.service().selection.split_subset(*id, *split, wanted_for(profile, names));
  require_candidates(arguments, answer.totals().all.tests);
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
                  .run = run};
  append(command.options, group_options());
  append(command.options, bin_options());
  append(command.options, output_options());
  for (auto& profile : command.children) profile.positionals.clear();
  return command;
}

}  // namespace smart_tests
