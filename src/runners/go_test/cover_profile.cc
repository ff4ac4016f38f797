#include "runners/go_test/cover_profile.h"

#include <filesystem>

#include "runners/command_lines.h"
#include "runners/go_test/command.h"
#include "system/files.h"

namespace smart_tests {

void gather_go_cover_profile(const Job& job) {
  const GoCommand command(job.command);
  const std::filesystem::path folder = option_value(job.command, "-C").value_or(".");
  const std::string profile = (folder / command.value("outputdir") / command.value("coverprofile")).string();
  if (!is_file(profile)) return;
  const std::string kept = job.scratch.path() + "/cover_profile.txt";
  std::string text = read_text(profile);
  if (const std::string earlier = is_file(kept) ? read_text(kept) : ""; !earlier.empty() && earlier != text) {
    // The first line names the mode. Go's tools add up a block that is there several times.
    text = earlier + text.substr(text.find('\n') + 1);
    write_file(profile, text);
  }
  write_file(kept, text);
}

}  // namespace smart_tests
