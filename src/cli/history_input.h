#pragma once

// Chooses and reads the history that `evaluate` and `train` replay.

#include <functional>
#include <optional>
#include <string>

#include "execute/context.h"
#include "wire/history_file.h"

namespace smart_tests {

// Gives `take` the sessions of one suite of a history file, with a progress bar. `suite` may be left out if the file
// has only one.
void read_history(const std::string& path, const std::optional<std::string>& suite,
                  const std::function<void(SessionRecord, HistoryReader::Spellings)>& take);

// Returns the suite that --test-suite names, or else the store's only suite. Throws Error if it has none or several.
std::string suite_of_store(Context& context);

}  // namespace smart_tests
