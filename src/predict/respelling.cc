#include "predict/respelling.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/text.h"

namespace smart_tests {
namespace {

// More tests than this with the same last word cannot be told apart in reasonable time.
constexpr std::size_t k_most_namesakes = 200;

// A path in a form that its spellings share.
struct LooseName {
  std::string holder;  // The file, class or package, with a dot before each of its words.
  std::string key;     // The last of those words, and the rest of the path.
  bool is_relative_file = false;
  bool is_dotted_class = false;
};

LooseName loose_name(const TestPath& path) {
  static const RE2 k_extension(R"(\.(java|kt|scala|groovy|class)$)");
  const std::string_view first = path.prefix(1);
  const std::string_view name = first.substr(first.find('=') + 1);
  LooseName loose{.holder = "." + std::string(name),
                  .is_relative_file = first.starts_with("file=") && !name.starts_with('/'),
                  .is_dotted_class = first.starts_with("class=") && !name.contains('/')};
  const bool is_class =
      RE2::Replace(&loose.holder, k_extension, "") || !first.starts_with("file=") || !name.contains('/');
  const std::size_t last_word = loose.holder.find_last_of(is_class ? "./" : "/");
  std::ranges::replace(loose.holder, '/', '.');
  loose.key = loose.holder.substr(last_word) + path.text().substr(first.size());
  return loose;
}

bool may_be_one_test(const LooseName& old_name, const LooseName& new_name) {
  // Two files of one repository are different tests, however alike their names are.
  if (old_name.is_relative_file && new_name.is_relative_file) return false;
  // A class or suite changes only by losing Robot's top suite.
  if (old_name.is_dotted_class && new_name.is_dotted_class)
    return std::string_view(old_name.holder).substr(1 + before_first(old_name.holder.substr(1), ".").size()) ==
           new_name.holder;
  return old_name.holder.ends_with(new_name.holder) || new_name.holder.ends_with(old_name.holder);
}

struct Namesakes {
  std::vector<std::pair<LooseName, TestIndex>> old_names;
  std::vector<std::pair<LooseName, TestPath>> new_names;
};

void pair_up(const Namesakes& group, std::vector<std::pair<TestIndex, TestPath>>& renames) {
  if (std::max(group.old_names.size(), group.new_names.size()) > k_most_namesakes) return;
  for (const auto& [name, path] : group.new_names) {
    const auto fits_name = [&name](const auto& old) { return may_be_one_test(old.first, name); };
    if (std::ranges::count_if(group.old_names, fits_name) != 1) continue;
    const auto old = std::ranges::find_if(group.old_names, fits_name);
    const auto fits_old = [&](const auto& other) { return may_be_one_test(old->first, other.first); };
    if (std::ranges::count_if(group.new_names, fits_old) == 1) renames.emplace_back(old->second, path);
  }
}

bool is_unknown(const History& history, const TestPath& test) {
  return !test.empty() && !history.index_of(test);
}

// The unknown among `tests` may take over from the known tests that `has_gone` accepts.
void respell(History& history, std::span<const TestPath> tests, const std::function<bool(const TestPath&)>& has_gone) {
  std::unordered_map<std::string, Namesakes> groups;
  for (const auto& test : tests) {
    if (!is_unknown(history, test)) continue;
    LooseName name = loose_name(test);
    Namesakes& group = groups[name.key];
    group.new_names.emplace_back(std::move(name), test);
  }
  for (TestIndex index = 0; index < history.tests().size() && !groups.empty(); ++index) {
    const TestPath& path = history.tests()[index].path;
    if (path.empty() || !has_gone(path)) continue;
    LooseName name = loose_name(path);
    if (const auto group = groups.find(name.key); group != groups.end())
      group->second.old_names.emplace_back(std::move(name), index);
  }
  std::vector<std::pair<TestIndex, TestPath>> renames;
  for (const auto& [key, group] : groups) pair_up(group, renames);
  history.rename(renames);
}

}  // namespace

void adopt_spellings(History& history, std::span<const TestPath> tests) {
  const auto unknown = std::ranges::count_if(tests, [&](const TestPath& test) { return is_unknown(history, test); });
  if (history.tests().empty() || 2 * unknown <= std::ssize(tests)) return;
  const PathIndex present(tests);
  respell(history, tests, [&](const TestPath& path) { return !present.contains(path); });
}

void adopt_spellings_of_results(History& history, const Run& run) {
  if (run.complete) return;
  PathIndex handed;
  for (const auto& subset : run.subsets) {
    for (const Rank rank : subset.handed) handed.add(subset.plan->tests[rank].path);
  }
  std::vector<TestPath> strays;
  for (const auto& test : run.tests) {
    if (!handed.contains(test.path)) strays.push_back(test.path);
  }
  respell(history, strays, [&](const TestPath& path) { return handed.contains(path) && run.find(path) == nullptr; });
}

}  // namespace smart_tests
