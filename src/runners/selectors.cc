#include "runners/selectors.h"

#include <map>
#include <unordered_set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Backwards and without its extension, so that `lib/a.test.jsx` starts with `a.test.js`.
std::string reversed_stem(std::string_view name) {
  const std::string stem = lower(base_name(name).contains('.') ? name.substr(0, name.rfind('.')) : name);
  return {stem.rbegin(), stem.rend()};
}

}  // namespace

std::string joined(Tests tests, std::string_view separator, const Selector& selector) {
  std::string text;
  std::unordered_set<std::string> seen;
  seen.reserve(tests.size());
  for (const auto& test : tests) {
    const auto [item, added] = seen.insert(selector(test));
    if (item->empty() || item->contains('\n')) throw Error("{} cannot be given to this runner", test.display());
    if (added) text.append(text.empty() ? "" : separator).append(*item);
  }
  return text;
}

std::string one_per_line(Tests tests, const Selector& selector) {
  return joined(tests, "\n", selector);
}

std::string file_argument(const TestPath& test, const SubsetContext& context) {
  const std::string name = context.spelling.spelled(test.file());
  return name.starts_with('-') ? "./" + name : name;
}

std::string regex_for(std::string_view text) {
  std::string regex;
  for (const char letter : text) {
    if (std::string_view("\\^$.|?*+()[]{}").contains(letter)) regex += '\\';
    regex += letter == ' ' ? "\\x20" : std::string(1, letter);
  }
  return regex;
}

std::string glob_for(std::string_view text) {
  std::string glob;
  for (const char letter : text) {
    if (std::string_view("[*?(").contains(letter)) {
      glob += fmt::format("[{}]", letter);
    } else {
      glob += std::string_view("{},").contains(letter) ? '?' : letter;
    }
  }
  return glob;
}

std::vector<TestPath> others_than(Tests tests, const SubsetContext& context) {
  std::vector<TestPath> given(tests.begin(), tests.end());
  sort_unique(given);
  auto others = context.plan->paths(context.plan->all());
  std::erase_if(others, [&](const TestPath& test) { return sorted_contains(given, test); });
  return others;
}

std::map<TestPath, std::vector<TestPath>> lookalikes(Tests tests, Tests others, const SubsetContext& context) {
  const auto& workspace = context.spelling.workspace();
  std::multimap<std::string, const TestPath*> by_end;
  for (const auto& other : others) by_end.emplace(reversed_stem(workspace.absolute(other.file())), &other);
  std::map<TestPath, std::vector<TestPath>> found;
  for (const auto& test : tests) {
    const std::string name = lower(normal_path(file_argument(test, context)));
    const std::string end = reversed_stem(name);
    for (auto other = by_end.lower_bound(end); other != by_end.end() && other->first.starts_with(end); ++other) {
      if (lower(workspace.absolute(other->second->file())).contains(name)) found[test].push_back(*other->second);
    }
  }
  return found;
}

std::string files_as_regexes(Tests tests, const SubsetContext& context) {
  auto alike = lookalikes(tests, others_than(tests, context), context);
  return one_per_line(tests, [&](const TestPath& test) {
    std::string name = file_argument(test, context);
    if (!alike.contains(test) && name.find_first_of("\\^$|?*+()[]{}") == std::string::npos && !name.starts_with("../"))
      return name;
    // Not from the start, since the runner may see the checkout under another path.
    const std::string tail = "/" + std::string(after_last(test.file(), "../"));
    std::string regex;
    for (const auto& other : alike[test]) {
      const std::string longer = "/" + other.file();
      if (longer.ends_with(tail))
        regex += fmt::format("(?<!(^|/){})", regex_for(longer.substr(1, longer.size() - tail.size() - 1)));
    }
    return regex + regex_for(tail.substr(tail.starts_with("//") ? 1 : 0)) + "$";
  });
}

}  // namespace smart_tests
