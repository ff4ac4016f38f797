#include "cli/output/subset_output.h"

#include <algorithm>
#include <map>

#include "runners/listing.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {

std::vector<OptionSpec> bin_options() {
  return {{"--bin", "I/N", "Take only bin I of N, balanced by expected time"},
          {"--same-bin", "FILE", "Tests that must share a bin, one a line; repeatable"},
          {"--summary", "FILE", "Write the summary as JSON"}};
}

std::vector<OptionSpec> output_options() {
  return {{"--rest", "FILE", "Write the tests that were not selected"},
          {"--output-exclusion-rules", "", "Print the tests to leave out, and write the subset to --rest"},

          {"--base", "DIR", "File names count from here, and are printed with it in front"},
          {"--no-base-path-inference", "", "Print absolute file names as they came"}};
}

std::vector<Command> profile_commands() {
  std::vector<Command> commands;
  for (const auto& profile : all_profiles()) {
    commands.push_back(
        {.name = profile.name, .help = profile.help, .options = profile.subset_options, .positionals = profile.input});
  }
  return commands;
}

std::optional<Split> split_of(const Profile& profile, SubsetContext& context) {
  const auto bin = context.arguments.parsed("--bin", parse_bin);
  const bool is_divided = bin || context.arguments.has("--queue");
  if (!is_divided && context.arguments.has("--same-bin")) throw Error("--same-bin needs --bin");
  if (!is_divided) return std::nullopt;
  Split split{.bin = bin.value_or(Bin{.number = 1, .count = 1})};
  std::map<TestPath, std::string> files_by_test;
  for (const auto& file : context.arguments.all("--same-bin")) {
    SameBin& group = split.same_bins.emplace_back();
    for_each_line(about("--same-bin", [&] { return read_text(file); }), file, [&](std::string_view line) {
      const auto [entry, added] = files_by_test.emplace(profile.parse(line, context), file);
      if (entry->second != file) throw Error("{} is also in the --same-bin file {}", line, entry->second);
      if (added) group.push_back(entry->first);
    });
  }
  return split;
}

AnswerDetail wanted_for(const Profile& profile, const SubsetContext& context) {
  if (context.arguments.has("--output-exclusion-rules") || (profile.needs_other_tests && context.candidates.empty()))
    return AnswerDetail::whole_plan;
  // A profile with its own `deliver` may write the unselected tests even without --rest.
  return context.arguments.has("--rest") || profile.deliver ? AnswerDetail::handed_and_rest : AnswerDetail::handed;
}

void adopt_plan(std::shared_ptr<const Plan> ranked, const Profile& profile, SubsetContext& context) {
  context.plan = std::move(ranked);
  const Plan& plan = *context.plan;
  // If this command has not listed the tests itself, the plan may have been made with another profile.
  if (context.candidates.empty()) {
    const auto foreign = std::ranges::find_if_not(plan.tests, profile.can_select, &RankedTest::path);
    if (foreign != plan.tests.end())
      throw Error("the {} profile cannot select {}: use the profile that listed it", profile.name,
                  foreign->path.display());
  }
}

void deliver_selectors(const SubsetAnswer& answer, const Profile& profile, SubsetContext& context) {
  adopt_plan(answer.subset.plan, profile, context);
  const Plan& plan = *context.plan;
  if (!answer.before_trimming) context.candidates = plan.paths(plan.all());
  const bool exclusion = context.arguments.has("--output-exclusion-rules");
  const auto handed = plan.paths(answer.subset.handed);
  // A worker must also exclude the other workers' bins.
  const auto others = plan.paths(exclusion ? plan.all_but(answer.subset.handed) : answer.rest);
  const Selectors selectors{.printed = exclusion ? others : handed,
                            .rest = exclusion ? handed : others,
                            .use = exclusion ? Use::exclude : Use::run};
  if (const auto path = context.arguments.value("--rest")) {
    write_file(*path, selectors.rest.empty() ? "" : profile.format(selectors.rest, Use::run, context));
  }
  if (profile.deliver && profile.deliver(selectors, context)) return;

  const std::string text = profile.format(selectors.printed, selectors.use, context);
  if (answer.totals().all.tests == 0 && !exclusion) {
    warn("no test is known yet, so none is printed: run them all");
  } else if (handed.empty() && !exclusion) {
    warn(fmt::format("0 tests selected{}{}", answer.subset.bin ? ": this bin is empty" : "",
                     text.empty() ? ". Skip the runner, since most run everything when given no names"
                                  : ", so the output makes the runner run nothing"));
  }
  if (!text.empty()) print(text + "\n");
}

}  // namespace smart_tests
