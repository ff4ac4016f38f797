#include <re2/re2.h>

#include <array>
#include <csignal>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/plugin_call.h"
#include "runners/javascript/runner.h"
#include "runners/selectors.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

JavaScriptRunner playwright() {
  return {.name = "Playwright",
          .package = "@playwright/test",
          .oldest_version = "1.34",
          .programs = {"playwright"},
          .other_modes = {"--list", "--ui", "--ui-host", "--ui-port"}};
}

// Returns the positions of the file filters. A word after an option that is not known here counts as its value.
std::vector<std::size_t> filter_positions(const Words& words) {
  static const RE2 k_takes_no_value(
      "--(fail-on-flaky-tests|forbid-only|fully-parallel|headed|ignore-snapshots|last-failed|no-deps|"
      "pass-with-no-tests|quiet)|-x|--.*=.*|-[a-zA-Z].+|--");
  std::vector<std::size_t> positions;
  const auto subcommand = std::ranges::find(words, "test");
  std::string option;
  for (std::size_t n = subcommand - words.begin() + 1; n < words.size(); ++n) {
    if (words[n].starts_with('-')) {
      option = RE2::FullMatch(words[n], k_takes_no_value) ? "" : words[n];
    } else if (option.empty()) {
      positions.push_back(n);
    } else if (option != "--project") {
      option.clear();
    }
  }
  return positions;
}

// Playwright runs the files that match any filter, so ours must take the place of the user's.
void check_filters(const Words& command) {
  static const RE2 k_with_line(R"(.*:\d+)");
  const ScriptCall call = script_call(command);
  const Words words = call.words();
  for (const std::size_t n : filter_positions(words)) {
    if (n < call.script.size()) throw UnsupportedCommand("the script's filter {} cannot be narrowed", words[n]);
    if (RE2::FullMatch(words[n], k_with_line)) throw UnsupportedCommand("{} is a part of a file", words[n]);
  }
}

Words without_filters(Words command) {
  const Words words = script_call(command).words();
  // The command's arguments are the last of the runner's words, so positions are counted from the end.
  std::ptrdiff_t removed = 0;
  const auto size = std::ssize(command);
  for (const std::size_t n : filter_positions(words))
    command.erase(command.begin() + (size - static_cast<std::ptrdiff_t>(words.size() - n) - removed++));
  return command;
}

Call with_reporter(Job& job, Words command) {
  Call call = call_with_plugins(job.next_call_folder(), {"playwright_reporter.cjs"});
  add_tracer(job, call, {"playwright_tracer.cjs", "playwright_tracing.cjs"});
  call.command = std::move(command);
  // After a failure, the HTML reporter would wait for someone to look at its page.
  call.variables = {"PW_TEST_REPORTER=" + plugin_path(call, "playwright_reporter.cjs"), "PLAYWRIGHT_HTML_OPEN=never",
                    "PW_TEST_HTML_REPORT_OPEN=never"};
  return call;
}

// The option replaces the user's reporters, which would write their files.
Json list_apart(Job& job) {
  Call call = call_with_plugins(job.next_call_folder(), {"playwright_reporter.cjs"});
  call.command =
      playwright().with_ours(job.command, {"--list", "--reporter=" + plugin_path(call, "playwright_reporter.cjs")});
  return parse_json(job.list_only(call));
}

// By the time that a reporter hears of the tests, Playwright has started the web servers, run the global set-up and
// made its plan. So its own start can list them only if there is nothing to choose.
Listing list(Job& job) {
  playwright().prepare(job);
  check_filters(job.command);
  if (!environment("PW_TEST_REPORTER").empty()) throw UnsupportedCommand("PW_TEST_REPORTER is already in use");
  const bool has_choice = job.may_leave_out || job.fails_fast || job.only_lists;
  Listing listing =
      candidates_in(has_choice ? list_apart(job) : start_for_listing(job, with_reporter(job, job.command)), job);
  job.has_chosen_no_tests = listing.candidates.empty();
  return listing;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  Words regexes;
  const bool is_whole = tests_to_run.others.empty() && job.parts.empty();
  for (const auto& test : is_whole || job.waiting ? Tests() : tests_to_run.tests)
    regexes.push_back("^" + regex_for(job.absolute_file(test)) + "$");
  std::vector<Call> all;
  for (const auto& batch : regexes.empty() ? std::vector<Words>(1) : batches(regexes)) {
    // --pass-with-no-tests keeps an earlier option, such as --project or -u, from taking the files as its values. It
    // hides nothing, because the verdict still requires a result from each file.
    all.push_back(with_reporter(job, batch.empty() ? job.command
                                                   : playwright().with_ours(without_filters(job.command),
                                                                            with({"--pass-with-no-tests"}, batch))));
    all.back().task = json_text(task_for(job, tests_to_run));
  }
  return all;
}

}  // namespace

Driver playwright_driver() {
  return {.name = "playwright",
          .list = list,
          .calls = calls,
          .stop_signal = SIGINT,
          .failure_code = 1,
          .sharding = {"--shard"},
          .isolation = Isolation::none,
          .takes_parts = true,
          .can_trace = true};
}

}  // namespace smart_tests
