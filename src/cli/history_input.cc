#include "cli/history_input.h"

#include "base/text.h"
#include "domain/file_names.h"
#include "system/progress.h"

namespace smart_tests {

void read_history(const std::string& path, const std::optional<std::string>& suite,
                  const std::function<void(SessionRecord, HistoryReader::Spellings)>& take) {
  HistoryReader reader(path, suite.value_or("default"));
  Progress progress(fmt::format("Replaying {:.30}", base_name(path)));
  auto replayed = suite;
  while (auto record = reader.next()) {
    progress.show(reader.share_read());
    const std::string& own = record->session.suite;
    if (!own.empty() && !replayed) replayed = own;
    if (!own.empty() && own != replayed) {
      if (suite) continue;
      throw Error("{} has several test suites: choose one with --test-suite", path);
    }
    take(std::move(*record), reader.take_spellings());
  }
}

std::string suite_of_store(Context& context) {
  if (const auto named = context.arguments().value("--test-suite")) return *named;
  const auto suites = context.service().health.suites();
  if (suites.empty()) throw Error("the store has no sessions: record some, or name a history file");
  if (suites.size() > 1)
    throw Error("the store has several test suites ({}): choose one with --test-suite", join(suites, ", "));
  return suites.front();
}

}  // namespace smart_tests
