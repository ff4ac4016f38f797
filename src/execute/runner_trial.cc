#include "execute/runner_trial.h"

#include <algorithm>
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

bool is_of_files(const Listing& listing) {
  return !listing.candidates.empty() && std::ranges::all_of(listing.candidates, [](const TestPath& test) {
    return test.depth() == 1 && !test.file().empty();
  });
}

// A command under which some files do not load is taken only if no other does better.
std::optional<WorkingRunner> best_command_of(const RunnerGuess& guess) {
  std::optional<WorkingRunner> best;
  std::size_t most_loaded = 0;
  for (const auto& command : guess.commands) {
    say(fmt::format("Trying `{}`", join(command, " ")));
    try {
      const Listing listing = listing_by(guess.profile, command);
      const std::size_t broken = listing.unloadable.size();
      const std::size_t loaded = listing.candidates.size() - broken;
      say(fmt::format("  It lists {}{}.", counted(loaded, is_of_files(listing) ? "test file" : "test"),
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
  return best;
}

}  // namespace

WorkingRunner first_working_runner(std::span<const RunnerGuess> guesses) {
  for (const auto& guess : guesses) {
    // A runner of a few stray files must not stand in for the project's main one.
    if (2 * guess.test_files < guesses.front().test_files) break;
    if (guess.commands.empty())
      throw Error(
          "the `test` script cannot be followed: move its one call of the runner to a script of its own, or name the "
          "command, as in `smart-tests init {} -- COMMAND`",
          guess.profile);
    if (auto best = best_command_of(guess)) return std::move(*best);
  }
  const std::string& build = guesses.front().toolchain.build;
  throw Error("no command lists the tests: {}, or name the command, as in `smart-tests init {} -- COMMAND`",
              build.empty() ? "install the project's dependencies" : fmt::format("build them with `{}`", build),
              guesses.front().profile);
}

}  // namespace smart_tests
