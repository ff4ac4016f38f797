#include <re2/re2.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "drivers/command_lines.h"
#include "reports/json_fields.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// As the command has it, or else GOFLAGS.
std::string flag_value(const Words& command, const std::string& name) {
  const std::string defaults = environment("GOFLAGS");
  const auto flags = split(defaults, " ");
  const Words words = with({flags.begin(), flags.end()}, command);
  return option_value(words, "-" + name).value_or(option_value(words, "--" + name).value_or(""));
}

// Go hands the test all that follows a flag which it does not know, so the order of the words must be kept.
struct GoCommand {
  Words start;  // Up to the packages.
  Words packages;
  Words end;
  std::string run = flag_value({}, "run");  // The value of -run, which is taken out.

  explicit GoCommand(const Words& words) {
    constexpr std::array k_switches{"a",        "artifacts", "asan",  "benchmem", "buildvcs",   "c",          "cover",
                                    "failfast", "fullpath",  "i",     "json",     "linkshared", "modcacherw", "msan",
                                    "n",        "race",      "short", "trimpath", "v",          "work",       "x"};
    auto word = std::ranges::find(words, "test");
    if (word == words.end()) throw Error("the command must be `go test`, with its flags and packages");
    start.assign(words.begin(), ++word);
    for (bool past_packages = false; word != words.end(); ++word) {
      const bool is_flag = word->starts_with('-');
      past_packages |= is_flag && (!packages.empty() || *word == "-args");
      Words& part = past_packages ? end : start;
      const bool takes_next =
          is_flag && !word->contains('=') && !contains(k_switches, after_last(*word, "-")) && word + 1 != words.end();
      if (contains(std::array{"-run", "--run"}, before_first(*word, "="))) {
        run = takes_next ? *++word : word->substr(word->find('=') + 1);
      } else if (*word != "-json") {
        (is_flag || past_packages ? part : packages).push_back(*word);
        if (takes_next && !past_packages) part.push_back(*++word);
      }
    }
  }

  // Ours come first, where Go still reads them.
  [[nodiscard]] Words having(const Words& flags, const Words& chosen) const {
    Words words = with(with(start, chosen), end);
    auto place = std::ranges::find(words, "test") + 1;
    // Go wants -C before all other flags.
    if (place != words.end() && before_first(*place, "=") == "-C")
      place += place->contains('=') || place + 1 == words.end() ? 1 : 2;
    words.insert(place, flags.begin(), flags.end());
    return words;
  }
};

Listing list(Job& job) {
  const GoCommand command(job.command);
  const auto wanted = before_first(command.run, "/");
  Listing listing = job.listed(
      Job::output_of(command.having({"-list", wanted.empty() ? "." : std::string(wanted)}, command.packages)));
  // -list pays no heed to -skip. A pattern with a slash skips only subtests.
  const std::string skip = flag_value(job.command, "skip");
  std::vector<std::string> whole_tests;
  for (const auto part : skip.contains('/') ? split(skip, "|") : std::vector<std::string_view>{skip}) {
    if (!part.empty() && !part.contains('/')) whole_tests.emplace_back(part);
  }
  const RE2 skipped(join(whole_tests, "|"), RE2::Quiet);
  std::erase_if(listing.candidates, [&](const TestPath& test) {
    return !whole_tests.empty() && RE2::PartialMatch(test.name_of("testcase"), skipped);
  });
  return listing;
}

// Packages that one regex serves, so that they still build and run side by side.
struct Group {
  Words packages;
  std::set<std::string> wanted;
  std::set<std::string> unwanted;
  std::size_t length = 0;

  [[nodiscard]] bool fits(const Group& other) const {
    const auto meet = [](const auto& few, const auto& many) {
      return std::ranges::any_of(few, [&](const auto& name) { return many.contains(name); });
    };
    return length + other.length < k_longest_arguments && !contains(packages, other.packages.front()) &&
           !meet(other.wanted, unwanted) && !meet(other.unwanted, wanted);
  }
};

std::vector<Group> groups_of(const Share& share) {
  std::map<std::string, std::set<std::string>> listed;
  for (const Tests tests : {share.tests, share.others}) {
    for (const auto& test : tests) listed[test.name_of("class")].insert(test.name_of("testcase"));
  }
  std::vector<Group> pieces;
  for (const auto& test : share.tests) {
    const std::string package = test.name_of("class");
    if (pieces.empty() || pieces.back().packages.front() != package || pieces.back().length > k_longest_arguments)
      pieces.push_back({.packages = {package}, .unwanted = listed[package], .length = package.size()});
    const std::string name = test.name_of("testcase");
    pieces.back().wanted.insert(name);
    pieces.back().unwanted.erase(name);
    pieces.back().length += name.size() + 1;
  }
  std::vector<Group> groups;
  for (auto& piece : pieces) {
    const auto found = std::ranges::find_if(groups, [&](const Group& group) { return group.fits(piece); });
    Group& group = found != groups.end() ? *found : groups.emplace_back();
    append(group.packages, piece.packages);
    group.wanted.merge(piece.wanted);
    group.unwanted.merge(piece.unwanted);
    group.length += piece.length;
  }
  return groups;
}

std::string echo(std::string_view line) {
  const Json event = Json::parse(line, nullptr, false);
  const std::string output = event.is_object() ? text_in(event, "Output") : std::string(line);
  return output.starts_with("=== ") ? "" : output;
}

std::vector<Call> calls(Job& job, const Share& share) {
  Words words = job.command;
  if (share.is_quarantine)
    std::erase_if(words, [](const std::string& word) { return after_last(word, "-") == "failfast"; });
  const GoCommand command(words);
  const auto call = [&](const Words& flags, const Words& packages) {
    const bool wants_json = contains(job.command, "-json");
    return Call{.command = command.having(job.must_execute ? with(flags, {"-count=1"}) : flags, packages),
                .reports = {job.scratch.new_path("go.jsonl")},
                .echo = wants_json ? as_it_is : echo};
  };
  if (share.others.empty()) return {call({"-json", "-run=" + command.run}, command.packages)};
  const std::string subtests = command.run.substr(before_first(command.run, "/").size());
  std::vector<Call> all;
  for (const auto& group : groups_of(share))
    all.push_back(call({"-json", "-run",
                        fmt::format("^({})${}", join(Words(group.wanted.begin(), group.wanted.end()), "|"), subtests)},
                       group.packages));
  return all;
}

}  // namespace

// A TestMain may fail a package for what any of its tests did, so a package is retried whole.
Driver go_test_driver() {
  return {.name = "go-test", .list = list, .calls = calls, .stop_signal = SIGINT, .failure_code = 1, .retry_depth = 1};
}

}  // namespace smart_tests
