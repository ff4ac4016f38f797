#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "drivers/command_lines.h"
#include "reports/json_fields.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_longest = 100'000;

struct GoCommand {
  Words start;  // Up to `test`, with its flags.
  Words packages;
  Words end;  // From `-args`.

  explicit GoCommand(const Words& words) {
    constexpr std::array k_switches{"a",        "artifacts", "asan",  "benchmem", "buildvcs",   "c",          "cover",
                                    "failfast", "fullpath",  "i",     "json",     "linkshared", "modcacherw", "msan",
                                    "n",        "race",      "short", "trimpath", "v",          "work",       "x"};
    auto word = std::ranges::find(words, "test");
    if (word == words.end()) throw Error("the command must be `go test`, with its flags and packages");
    start.assign(words.begin(), ++word);
    for (; word != words.end() && *word != "-args"; ++word) {
      const bool is_flag = word->starts_with('-');
      (is_flag ? start : packages).push_back(*word);
      if (is_flag && !word->contains('=') && !contains(k_switches, after_last(*word, "-")) && word + 1 != words.end())
        start.push_back(*++word);
    }
    end.assign(word, words.end());
  }

  [[nodiscard]] Words having(const Words& flags, const Words& chosen) const {
    return with(with(with(start, flags), chosen), end);
  }
};

Listing list(Job& job) {
  GoCommand command(job.command);
  std::erase(command.start, "-json");
  const std::string wanted = option_value(command.start, "-run").value_or(".");
  return job.listed(
      Job::output_of(command.having({"-list", std::string(before_first(wanted, "/"))}, command.packages)));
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
    return length + other.length < k_longest && !contains(packages, other.packages.front()) &&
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
    if (pieces.empty() || pieces.back().packages.front() != package || pieces.back().length > k_longest)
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
  const GoCommand command(job.command);
  const auto call = [&](const Words& flags, const Words& packages) {
    return Call{
        .command = command.having(flags, packages), .reports = {job.scratch.new_path("go.jsonl")}, .echo = echo};
  };
  if (share.others.empty()) return {call({"-json"}, command.packages)};
  std::vector<Call> all;
  for (const auto& group : groups_of(share))
    all.push_back(
        call({"-json", "-run", fmt::format("^({})$", join(Words(group.wanted.begin(), group.wanted.end()), "|"))},
             group.packages));
  return all;
}

}  // namespace

Driver go_test_driver() {
  return {.name = "go-test", .list = list, .calls = calls, .stop_signal = SIGINT};
}

}  // namespace smart_tests
