#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/history_input.h"
#include "predict/learning.h"
#include "predict/training.h"
#include "replay/build_feed.h"
#include "system/console.h"
#include "system/files.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

std::vector<TrainingRun> training_runs_of(const std::string& path, const std::optional<std::string>& suite) {
  const Forest no_prior;
  History history;
  std::vector<TrainingRun> training_runs;
  BuildFeed feed([&](std::vector<SessionRecord>& build, const Granularity& granularity) {
    // The ranking adds relevance to the prior's margin, so the prior must not learn from relevance as well.
    for (auto& record : build) record.session.change.drop_scores();
    const Learner learner{.granularity = granularity, .prior = &no_prior};
    for (auto& findings : learn_build(history, build.front().session.build, runs_of(build, granularity), learner)) {
      if (findings.training_run) training_runs.push_back(std::move(*findings.training_run));
    }
  });
  read_history(path, suite, [&](SessionRecord record, const auto& /*spellings*/) { feed.add(std::move(record)); });
  feed.finish();
  if (training_runs.empty()) throw Error("{}: no run after the first has a failure to learn from", path);
  return training_runs;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const std::string output = arguments.required("--output");
  // The files are sorted here, because the order in which a shell lists them depends on the locale.
  auto paths = arguments.positionals;
  sort_unique(paths);
  if (paths.empty()) throw Error("name at least one history file");
  std::vector<std::vector<TrainingRun>> projects;
  std::size_t runs = 0;
  for (const auto& path : paths)
    runs += projects.emplace_back(training_runs_of(path, arguments.value("--test-suite"))).size();
  write_file(output, train_prior(projects).text());
  say(fmt::format("Wrote {}, from {} in {}", output, counted(runs, "failing run"), counted(paths.size(), "file")));
  return 0;
}

}  // namespace

Command train_command() {
  return {.name = "train",
          .help = "Make a prior model from history files, for `evaluate --prior`",
          .options = {{"--output", "FILE", "Where to write it (required)"},
                      {"--test-suite", "NAME", "The suite to learn from, in files that have several"}},
          .positionals = "FILE...",
          .run = run};
}

}  // namespace smart_tests
