#include "execute/run_setup.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/git.h"
#include "execute/queue_worker.h"
#include "runners/runner_commands.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// If the store cannot be asked, the quarantine is empty, so no failure is excused.
Quarantine quarantine_of(Context& context, const TestRun& run) {
  try {
    if (run.session.id != 0) return {context.service().health.marks(), run.suite};
  } catch (const StoreError& error) {
    warn(fmt::format("the quarantine is not known: {}", error.what()));
  }
  return {};
}

}  // namespace

std::string build_name_for(Context& context, const Build& build) {
  if (const std::string& run = context.ci().run; !run.empty()) return replace_all(replace_all(run, "/", "-"), "%", "-");
  const bool shared = std::ranges::any_of(std::array{"--bin", "--queue", "--print-input-snapshot-id"},
                                          [&](const char* name) { return context.arguments().has(name); });
  return fmt::format("run-{:.10}{}", build.code(), shared ? "" : fmt::format("-{}", now()));
}

bool open_checkout(Context& context, ScratchFolder& scratch) {
  try {
    const Workspace& workspace = context.workspace();
    if (!workspace.in_git) return true;
    const Git git(workspace.root);
    static_cast<void>(git.require({"ls-files", "--", ".gitmodules"}));
    if (!git.commit("HEAD")) throw Error("the repository has no commit yet");
    // Later steps read the trees of this commit and its ancestry, and would end the run if an object were lost.
    static_cast<void>(git.require({"ls-tree", "-r", "-d", "--name-only", "HEAD"}));
    static_cast<void>(git.require({"rev-list", "--quiet", "--max-count=20000", "HEAD", "--"}));
    return true;
  } catch (const Error& error) {
    warn(fmt::format("nothing is known of the change, so everything runs: {}", error.what()));
    context.do_without_git(scratch.new_path("store"));
    return false;
  }
}

void keep_notes_in_store(Context& context, TestRun& run) {
  const Arguments& arguments = context.arguments();
  const std::string command =
      digest_of({run.ci_job.command, run.ci_job.platform, context.workspace().folder,
                 file_of_program(run.job.command.front()).string(), join(arguments.all("--flavor"), ",")});
  // Notes only save time, so any trouble with them is passed over. An older server has no place for them.
  run.job.recall = [&context, &run, command] {
    try {
      return run.session.id == 0 ? "" : context.service().selection.driver_notes(run.suite, command);
    } catch (const Error&) {
      return std::string();
    }
  };
  run.job.remember = [&context, &run, command](const std::string& notes) {
    try {
      if (run.session.id != 0) context.service().selection.record_driver_notes(run.suite, command, notes);
    } catch (const Error&) {
      return;
    }
  };
}

Listing listing_of(Driver& driver, Job& job, const RunTemplate& settings) {
  std::string problem = "the runner lists none";
  try {
    Listing listing = driver.list(job);
    sort_unique(listing.candidates);
    listing.by_runner |= driver.lists_exactly;
    if (!listing.candidates.empty() || job.has_chosen_no_tests) return listing;
  } catch (const UnsupportedCommand& error) {
    if (job.names.arguments.has("--print-input-snapshot-id")) throw;
    warn(fmt::format("everything runs, with the command as it is: {}", error.what()));
    driver = plain_driver(settings);
    return {};
  } catch (const Error& error) {
    if (driver.name.empty() || job.names.arguments.has("--print-input-snapshot-id")) throw;
    problem = error.what();
  }
  warn(fmt::format("the tests cannot be listed, so everything runs: {}", problem));
  return {};
}

int run_tests(Context& context, TestRun& run, const std::optional<QueueTicket>& ticket) {
  run.job.quarantine = quarantine_of(context, run);
  return ticket ? serve_queue(context, run, *ticket) : run_and_record(context, run);
}

}  // namespace smart_tests
