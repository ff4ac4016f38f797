#include "domain/test_patterns.h"

#include <re2/re2.h>

#include "base/error.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Gives the name itself, and the names of everything that holds it. For example, `a/b.py::C::t[1]` is in
// `a/b.py::C::t`, `a/b.py::C`, `a/b.py` and `a`.
std::vector<std::string_view> name_and_holders(std::string_view name) {
  std::vector<std::string_view> names{name};
  const auto bare = before_first(name, "[");
  const bool in_file = name.contains("::") || bare.contains('/') || is_source_file(name);
  const std::size_t end_of_file = name.find("::");
  for (std::size_t at = 1; at < name.size(); ++at) {
    const bool parts = name[at] == '[' ? name[at - 1] != '/' : name[at] == '/' && at < end_of_file;
    if (parts || name.substr(at).starts_with("::") || (!in_file && name[at] == '.'))
      names.push_back(name.substr(0, at));
  }
  return names;
}

void look_up(const StringMap<std::vector<std::size_t>>& index, std::string_view name, std::vector<std::size_t>& found) {
  if (const auto entry = index.find(name); entry != index.end()) append(found, entry->second);
}

}  // namespace

std::string runner_spelling(const TestPath& test) {
  const std::string file = test.file();
  const std::string module = module_name(file);
  std::vector<std::string> names;
  for (auto& component : test.components()) {
    std::string& name = component["name"];
    if (component["type"] == "class" && !file.empty()) {
      if (name == module) continue;
      if (name.starts_with(module + ".")) name = replace_all(name.substr(module.size() + 1), ".", "::");
    }
    names.push_back(name);
  }
  return join(names, file.empty() ? "." : "::");
}

bool is_test_path(std::string_view pattern) {
  static const RE2 k_start("[A-Za-z_]+=.*");
  return RE2::FullMatch(std::string(pattern), k_start);
}

TestPatterns::TestPatterns(std::span<const std::string> patterns) {
  for (const auto& pattern : patterns) add(pattern);
}

void TestPatterns::add(const std::string& pattern) {
  const std::size_t number = count_++;
  if (is_test_path(pattern)) {
    const TestPath path = about(pattern, [&] { return TestPath::parse(pattern); });
    names_[path.text()].push_back(number);
    for (std::size_t depth = 1; depth < path.depth(); ++depth)
      holders_[std::string(path.prefix(depth))].push_back(number);
    return;
  }
  const std::string file(before_first(pattern, "::"));
  // A `*` or `?` inside a test's parameters is not a wildcard, since parameters may hold any characters.
  const bool wild = pattern.find_first_of("*?") < pattern.find('[', file.size());
  const std::string name =
      (wild ? file : normal_path(file.starts_with('/') ? file.substr(1) : file)) + pattern.substr(file.size());
  // Brackets are a test's parameters or a dynamic route far more often than a wildcard, so they count as both.
  if (wild || file.contains('[')) globs_.emplace_back(pattern, number);
  names_[name].push_back(number);
  if (!pattern.contains('/')) names_["/" + name].push_back(number);
  for (const auto holder : name_and_holders(name)) holders_[std::string(holder)].push_back(number);
}

std::vector<std::size_t> TestPatterns::covering(const TestPath& test) const {
  std::vector<std::size_t> found;
  if (empty()) return found;
  for (std::size_t depth = 1; depth <= test.depth(); ++depth) look_up(names_, test.prefix(depth), found);
  const std::string file = test.file();
  const std::string spelling = runner_spelling(test);
  for (const auto name : name_and_holders(spelling)) look_up(names_, name, found);
  // A class name followed by its case may look like a file name, as `a.Cart.go` and `a.Cart.parses[1/2]` do. So the
  // class is also looked up by itself.
  for (std::size_t depth = 1; depth < test.depth() && file.empty(); ++depth) {
    const std::string holder = runner_spelling(TestPath::from_canonical(test.prefix(depth)));
    for (const auto name : name_and_holders(holder)) look_up(names_, name, found);
  }
  // A name without a folder matches in any folder, as it does in .gitignore.
  for (const auto segment : split(file, "/")) look_up(names_, "/" + std::string(segment), found);
  for (const auto& [glob, number] : globs_) {
    if (path_rule_matches(glob, spelling) || (!file.empty() && path_rule_matches(glob, file))) found.push_back(number);
  }
  sort_unique(found);
  return found;
}

std::vector<std::size_t> TestPatterns::touching(const TestPath& test) const {
  auto found = covering(test);
  if (empty()) return found;
  look_up(holders_, test.text(), found);
  look_up(holders_, runner_spelling(test), found);
  for (const auto& [glob, number] : globs_) {
    if (test.depth() == 1 && glob.contains("::") && path_rule_matches(before_first(glob, "::"), test.file()))
      found.push_back(number);
  }
  sort_unique(found);
  return found;
}

}  // namespace smart_tests
