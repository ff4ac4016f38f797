#include "execute/checkup.h"

#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "execute/context.h"
#include "health/diagnosis.h"
#include "health/disagreement.h"
#include "select/confidence.h"
#include "system/console.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_builds_examined = 30;
constexpr std::size_t k_builds_without_a_full_run = 50;

void check_checkout(Context& context, std::span<const SessionRecord> sessions, std::vector<Finding>& findings) {
  const auto unknown = [](const SessionRecord& record) {
    return !record.session.change.known && record.session.change.description.contains("shallow clone");
  };
  const bool here = context.workspace().in_git && Git(context.workspace().root).is_shallow();
  if (here || (!sessions.empty() && unknown(sessions.back()))) {
    findings.push_back({.check = "shallow-clone",
                        .problem = fmt::format("{} a shallow clone, so changes cannot be worked out",
                                               here ? "this is" : "the last session ran in"),
                        .cure = "fetch the whole history: `git fetch --unshallow`, `fetch-depth: 0` in GitHub Actions, "
                                "or `GIT_DEPTH: 0` in GitLab"});
  }
}

void check_store(Context& context, std::span<const SessionRecord> sessions, std::vector<Finding>& findings) {
  std::set<std::string> builds;
  for (const auto& record : sessions) builds.insert(record.session.build.identity());
  if (context.ci().in_ci && !context.is_client() && builds.size() <= 1) {
    findings.push_back(
        {.check = "empty-store",
         .problem = "the store has no earlier build; unless this is the first, it is empty on every CI run",
         .cure = "cache the folder in SMART_TESTS_HOME, also when tests fail, or use a server"});
  } else if (builds.empty()) {
    findings.push_back({.check = "empty-store",
                        .problem = "the store has no sessions",
                        .cure = "record a full run, with `smart-tests run` or `record tests`"});
  }
}

void check_outbox(Context& context, std::vector<Finding>& findings) {
  const std::string outbox = context.workspace().home + "/outbox";
  const auto files = files_below(outbox);
  if (files.empty()) return;
  const auto refused = std::ranges::count_if(files, [](const std::string& file) { return file.ends_with(".refused"); });
  findings.push_back(
      {.check = "outbox",
       .problem = fmt::format("{} in {} did not reach the server, which has refused {} of them for good",
                              counted(files.size(), "upload"), outbox, refused),
       .cure = "every command sends them again, and says what is in the way; to send a refused one again, take "
               "`.refused` off its name, and to give it up, delete it"});
}

void check_tags(Context& context, std::span<const SessionRecord> sessions, std::vector<Finding>& findings) {
  PatternTable tags = context.settings().rules.tags;
  for (const auto& [suite, rules] : context.settings().suites) {
    for (const auto& [tag, patterns] : rules.tags) append(tags[tag], patterns);
  }
  for (auto& [tag, patterns] : tags) sort_unique(patterns);
  if (!tags.empty()) append(findings, diagnose_tags(tags, context.workspace().files(), sessions));
}

void check_full_runs(const ModelReport& model, std::vector<Finding>& findings) {
  if (model.builds == 0) return;
  // A suite's first run is full, whatever it holds.
  const bool only_the_first = model.full_runs <= 1 && model.builds_since_full_run >= 3;
  if (model.full_runs > 0 && !only_the_first && model.builds_since_full_run < k_builds_without_a_full_run) return;
  findings.push_back(
      {.check = "no-full-runs",
       .problem =
           fmt::format("suite '{}' has had no full run in its last {}, and only full runs show what subsets miss",
                       model.suite, counted(model.builds_since_full_run, "build")),
       .cure = "record a nightly run with SMART_TESTS_RUN_ALL=1, with all its shards under one build name"});
}

void check_rehearsals(const ModelReport& model, std::vector<Finding>& findings) {
  if (!model.rehearsals || model.rehearsals->age < k_age_to_renew || model.breaks >= breaks_needed(0.95)) return;
  findings.push_back({.check = "old-rehearsals",
                      .problem = fmt::format(
                          "suite '{}' has moved on since `calibrate`, so its rehearsed faults {}", model.suite,
                          model.rehearsals->age < 1 ? "need a wider margin, and will run out" : "are no longer used"),
                      .cure = "call `smart-tests calibrate` again, with the profile and the command that CI uses"});
}

}  // namespace

Checkup check_up(Context& context) {
  std::vector<SessionRecord> sessions;
  std::vector<ModelReport> models;
  std::vector<Finding> findings;
  try {
    context.service().admin.export_sessions({.latest_builds = k_builds_examined, .details = false},
                                            [&](SessionRecord record) { sessions.push_back(std::move(record)); });
    models = context.service().health.inspect_models(
        {.rules = context.settings().rules, .suite_rules = context.settings().suites});
    check_store(context, sessions, findings);
  } catch (const StoreError& error) {
    // The checks of this machine matter most now, since uploads pile up while the store is away.
    findings.push_back({.check = "no-store",
                        .problem = error.what(),
                        .cure = "check SMART_TESTS_BASE_URL, the token and the server, or else SMART_TESTS_HOME"});
  }
  check_checkout(context, sessions, findings);
  check_outbox(context, findings);
  append(findings, diagnose_sessions(sessions));
  append(findings, diagnose_disagreements(sessions));
  check_tags(context, sessions, findings);
  for (const auto& model : models) {
    check_full_runs(model, findings);
    check_rehearsals(model, findings);
  }

  return {.findings = std::move(findings), .models = std::move(models)};
}

}  // namespace smart_tests
