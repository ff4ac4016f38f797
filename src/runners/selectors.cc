#include "runners/selectors.h"

#include <map>

#include "base/digest.h"
#include "base/error.h"
#include "base/hash_index.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Returns a name reversed and without its extension, so that names with the same ending sort together. The result for
// `lib/a.test.jsx` starts with the result for `a.test.js`.
std::string reversed_stem(std::string_view name) {
  const std::string stem = lower(base_name(name).contains('.') ? name.substr(0, name.rfind('.')) : name);
  return {stem.rbegin(), stem.rend()};
}

}  // namespace

std::string joined(Tests tests, std::string_view separator, const Selector& selector) {
  std::string text;
  std::vector<std::pair<std::size_t, std::size_t>> places;  // The start and the length of each item in the text.
  HashIndex seen;
  seen.reserve(tests.size());
  for (const auto& test : tests) {
    // The tests come in order of rank, so their texts are scattered in memory. Prefetching hides the cache misses.
    __builtin_prefetch(tests[std::min<std::size_t>(&test - tests.data() + 8, tests.size() - 1)].text().data());
    const std::string item = selector(test);
    if (item.empty() || item.contains('\n')) throw Error("{} cannot be given to this runner", test.display());
    const std::uint64_t hash = stable_hash(item);
    if (seen.find(hash, [&](std::uint32_t n) { return text.compare(places[n].first, places[n].second, item) == 0; }))
      continue;
    seen.add(hash, static_cast<std::uint32_t>(places.size()));
    places.emplace_back(text.append(text.empty() ? "" : separator).size(), item.size());
    text += item;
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
  if (context.candidates.empty() && !tests.empty()) throw Error("this profile lacks `needs_other_tests`");
  const PathIndex given(tests);
  auto others = context.candidates;
  std::erase_if(others, [&](const TestPath& test) { return given.contains(test); });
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
    // The regex is not anchored at the start, since the runner may see the checkout under another path.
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
