#include "execute/runner_trial.h"

#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "domain/test_patterns.h"
#include "execute/context.h"
#include "execute/prepared_run.h"
#include "execute/run_setup.h"
#include "system/console.h"
#include "system/scratch_folder.h"

namespace smart_tests {
namespace {

Listing listing_by(const std::string& profile, const std::vector<std::string>& command) {
  const Arguments arguments{.command = {"run", profile}, .options = {{"--dry-run", {}}}, .positionals = command};
  Context context(arguments);
  ScratchFolder scratch;
  PreparedRun prepared(context, scratch);
  prepared.job.only_lists = true;
  // The run has no session, so nothing is read from the store or written to it.
  keep_notes_in_store(context, prepared.run);
  return prepared.driver.list(prepared.job);
}

}  // namespace

WorkingRunner first_working_runner(std::span<const RunnerGuess> guesses) {
  for (const auto& guess : guesses) {
    // A command under which some files do not load is taken only if no other does better.
    std::optional<WorkingRunner> best;
    std::size_t most_loaded = 0;
    for (const auto& command : guess.commands) {
      say(fmt::format("Trying `{}`", join(command, " ")));
      try {
        const Listing listing = listing_by(guess.profile, command);
        const std::size_t broken = listing.unloadable.size();
        const std::size_t loaded = listing.candidates.size() - broken;
        say(fmt::format("  It lists {}{}.", counted(loaded, "test"),
                        broken == 0 ? ""
                                    : fmt::format(", and cannot load {}, such as {}", counted(broken, "file"),
                                                  runner_spelling(listing.unloadable.front()))));
        if (loaded > most_loaded) best = {.guess = guess, .command = command};
        most_loaded = std::max(most_loaded, loaded);
        if (loaded > 0 && broken == 0) break;
      } catch (const Error& error) {
        say(fmt::format("  That does not work: {}", error.what()));
      }
    }
    if (best) return std::move(*best);
  }
  throw Error(
      "no command lists the tests: install the project's dependencies, or name the command, as in `smart-tests init {} "
      "-- COMMAND`",
      guesses.front().profile);
}

}  // namespace smart_tests
