#include "runners/go_test/command.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "runners/command_lines.h"
#include "system/environment.h"
#include "system/process.h"

namespace smart_tests {

// Moves `word` to the flag's last word. -run, --run and -test.run are the same flag.
GoCommand::Flag GoCommand::take_flag(Words::const_iterator& word, Words::const_iterator end) {
  constexpr std::array k_switches{"a",        "artifacts", "asan",  "benchmem", "buildvcs",   "c",          "cover",
                                  "failfast", "fullpath",  "i",     "json",     "linkshared", "modcacherw", "msan",
                                  "n",        "race",      "short", "trimpath", "v",          "work",       "x"};
  if (!word->starts_with('-')) return {.words = {*word}};
  auto name = before_first(*word, "=").substr(word->starts_with("--") ? 2 : 1);
  if (name.starts_with("test.")) name.remove_prefix(std::string_view("test.").size());
  Flag flag{.name = std::string(name), .value = "true", .words = {*word}};
  // An unknown flag may be a switch, so a next word with a dash is a value only for -ldflags and its like.
  const bool takes_flags = name.ends_with("flags");
  if (word->contains('=')) {
    flag.value = word->substr(word->find('=') + 1);
  } else if (!contains(k_switches, name) && word + 1 != end && (takes_flags || !(word + 1)->starts_with('-'))) {
    flag.value = flag.words.emplace_back(*++word);
  }
  return flag;
}

GoCommand::GoCommand(const Words& words) {
  auto word = std::ranges::find(words, "test");
  // A folder that -C names before the subcommand may be called `test` too.
  if (word != words.begin() && word != words.end() && *(word - 1) == "-C")
    word = std::find(word + 1, words.end(), "test");
  if (word == words.begin() || word == words.end()) throw UnsupportedCommand("it is not `go test`");
  program_.assign(words.begin(), word);
  bool past_packages = false;
  for (++word; word != words.end() && !contains(std::array{"-args", "--args", "--"}, *word); ++word) {
    past_packages |= word->starts_with('-') && !packages_.empty();
    if (word->starts_with('-') || past_packages) {
      flags_.emplace_back(take_flag(word, words.end())).follows_packages = past_packages;
    } else {
      packages_.push_back(*word);
    }
  }
  test_arguments_.assign(word, words.end());
  const std::string variable = environment("GOFLAGS");
  const auto parts = split(variable, " ");
  const Words defaults(parts.begin(), parts.end());
  for (auto each = defaults.begin(); each != defaults.end(); ++each)
    defaults_.push_back(take_flag(each, defaults.end()));
}

std::string GoCommand::value(const std::string& name) const {
  std::string found;
  for (const auto* flags : {&defaults_, &flags_}) {
    for (const auto& flag : *flags) {
      if (flag.name == name) found = flag.value;
    }
  }
  return found;
}

bool GoCommand::is_on(const std::string& name) const {
  return !contains(std::array{"", "0", "f", "false"}, lower(value(name)));
}

Words GoCommand::words_of(const Words& names) const {
  Words words;
  for (const auto& flag : flags_) {
    if (contains(names, flag.name)) append(words, flag.words);
  }
  return words;
}

bool GoCommand::names_go() const {
  static const RE2 k_go(R"((?s)(.* |.*/)?(\w*go|go1[\w.]*|gotip)( -C[ =].*)?)");
  return RE2::FullMatch(join(program_, " "), k_go);
}

std::string GoCommand::version() const {
  std::string version;
  RE2::PartialMatch(run_process(with(program_, {"version"})).output, R"(go version go([\d.]+))", &version);
  return version;
}

GoCommand GoCommand::without(const Words& names) const {
  GoCommand rest = *this;
  std::erase_if(rest.flags_, [&](const Flag& flag) { return contains(names, flag.name); });
  return rest;
}

Words GoCommand::build(const Words& flags, const Words& packages) const {
  Words first = with(program_, {"test"});
  Words before;
  Words after;
  for (const auto& flag : flags_) {
    Words& part = flag.follows_packages ? after : before;
    // Go wants -C before all other flags.
    append(flag.name == "C" && &flag == &flags_.front() ? first : part, flag.words);
  }
  for (const Words& part : {flags, before, packages, after, test_arguments_}) append(first, part);
  return first;
}

}  // namespace smart_tests
