#include "predict/respelling.h"

#include <re2/re2.h>

#include <algorithm>
#include <unordered_map>

namespace smart_tests {
namespace {

// More tests than this with the same last word cannot be told apart in reasonable time.
constexpr std::size_t k_most_namesakes = 200;

// A path in a form that its spellings share.
struct LooseName {
  std::string holder;  // The file, class or package, with a dot before each of its words.
  std::string key;     // The last of those words, and the rest of the path.
  bool is_relative_file = false;
};

LooseName loose_name(const TestPath& path) {
  static const RE2 k_extension(R"(\.(java|kt|scala|groovy|class)$)");
  const std::string_view first = path.prefix(1);
  const std::string_view name = first.substr(first.find('=') + 1);
  LooseName loose{.holder = "." + std::string(name),
                  .is_relative_file = first.starts_with("file=") && !name.starts_with('/')};
  const bool is_class =
      RE2::Replace(&loose.holder, k_extension, "") || !first.starts_with("file=") || !name.contains('/');
  const std::size_t last_word = loose.holder.find_last_of(is_class ? "./" : "/");
  std::ranges::replace(loose.holder, '/', '.');
  loose.key = loose.holder.substr(last_word) + path.text().substr(first.size());
  return loose;
}

// Two files of one repository are different tests, however alike their names are.
bool may_be_one_test(const LooseName& one, const LooseName& other) {
  return !(one.is_relative_file && other.is_relative_file) &&
         (one.holder.ends_with(other.holder) || other.holder.ends_with(one.holder));
}

struct Namesakes {
  std::vector<std::pair<LooseName, TestIndex>> old_names;
  std::vector<std::pair<LooseName, TestPath>> new_names;
};

void pair_up(const Namesakes& group, std::vector<std::pair<TestIndex, TestPath>>& renames) {
  if (std::max(group.old_names.size(), group.new_names.size()) > k_most_namesakes) return;
  const auto fitting = [](const LooseName& name) {
    return [&name](const auto& other) { return may_be_one_test(name, other.first); };
  };
  for (const auto& [name, path] : group.new_names) {
    if (std::ranges::count_if(group.old_names, fitting(name)) != 1) continue;
    const auto old = std::ranges::find_if(group.old_names, fitting(name));
    if (std::ranges::count_if(group.new_names, fitting(old->first)) == 1) renames.emplace_back(old->second, path);
  }
}

}  // namespace

void adopt_spellings(History& history, std::span<const TestPath> tests) {
  const auto is_unknown = [&](const TestPath& test) { return !test.empty() && !history.index_of(test); };
  if (history.tests().empty() || 2 * std::ranges::count_if(tests, is_unknown) <= std::ssize(tests)) return;
  std::unordered_map<std::string, Namesakes> groups;
  for (const auto& test : tests) {
    if (!is_unknown(test)) continue;
    LooseName name = loose_name(test);
    Namesakes& group = groups[name.key];
    group.new_names.emplace_back(std::move(name), test);
  }
  const PathIndex present(tests);
  for (TestIndex index = 0; index < history.tests().size(); ++index) {
    const TestPath& path = history.tests()[index].path;
    if (path.empty() || present.contains(path)) continue;
    LooseName name = loose_name(path);
    if (const auto group = groups.find(name.key); group != groups.end())
      group->second.old_names.emplace_back(std::move(name), index);
  }
  std::vector<std::pair<TestIndex, TestPath>> renames;
  for (const auto& [key, group] : groups) pair_up(group, renames);
  history.rename(renames);
}

}  // namespace smart_tests
