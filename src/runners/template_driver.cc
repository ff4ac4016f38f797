#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "runners/command_lines.h"

namespace smart_tests {
namespace {

Listing list(Job& job, const RunTemplate& settings) {
  job.names.inputs = settings.paths;
  if (!settings.list.empty()) return job.listed(job.output_of(settings.list));
  return job.listed("");
}

// Fills in the placeholders. `{tests}` as a whole word becomes one word for each selector. Inside a word it allows only
// one.
Call fill_template(const Words& command, const Words& selectors, const RunTemplate& settings, ScratchFolder& scratch) {
  const std::string report = scratch.new_path("report");
  const std::string text = join(selectors, "\n");
  const std::string file = scratch.new_file("tests.txt", text.empty() ? "" : text + "\n");
  const auto fill = [&](const std::string& word) {
    return replace_all(replace_all(replace_all(word, "{report}", report), "{tests_file}", file), "{tests}", text);
  };
  Call call{.reports = {report}};
  for (const auto& word : command) {
    if (word != "{tests}" && word.contains("{tests}") && selectors.size() > 1)
      throw Error("{{tests}} must be a word by itself for this profile; for a shell, use {{tests_file}}");
    append(call.command, word == "{tests}" ? selectors : Words{fill(word)});
  }
  for (const auto& pattern : settings.reports) call.reports.push_back(fill(pattern));
  return call;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run, const RunTemplate& settings) {
  if (tests_to_run.tests.empty())
    throw Error("[run.{}] in smart-tests.toml needs a `list` command or `paths` that give tests", job.profile.name);
  const Words command = with(job.command, settings.arguments);
  const bool on_the_line =
      std::ranges::any_of(command, [](const std::string& word) { return word.contains("{tests}"); });
  std::vector<Call> all;
  for (std::vector waiting{tests_to_run.order.empty() ? tests_to_run.tests : tests_to_run.order}; !waiting.empty();) {
    const Tests tests = waiting.back();
    waiting.pop_back();
    const std::string text = job.profile.format(tests, Use::run, job.names);
    if (on_the_line && text.size() > k_longest_arguments && tests.size() > 1) {
      append(waiting, {tests.subspan(tests.size() / 2), tests.first(tests.size() / 2)});
    } else {
      const auto lines = lines_of(text);
      all.push_back(fill_template(command, {lines.begin(), lines.end()}, settings, job.scratch));
    }
  }
  return all;
}

}  // namespace

Driver template_driver(const RunTemplate& settings) {
  return {.list = [settings](Job& job) { return list(job, settings); },
          .calls = [settings](Job& job, const TestsToRun& tests_to_run) { return calls(job, tests_to_run, settings); },
          .lists_exactly = false};
}

}  // namespace smart_tests
