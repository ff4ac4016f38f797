#include "evidence/affected_files.h"

#include <algorithm>
#include <deque>

#include "base/sorted.h"
#include "evidence/file_kinds.h"

namespace smart_tests {
namespace {

// The changed file comes first, and then the modules of its package if it is an `__init__.py`. Those are not edges of
// the graph, or every module would depend on all that the package imports, which is usually all of it.
std::vector<std::uint32_t> directly_affected(const SourceMap& map, std::string_view path) {
  const MappedFile* changed = map.find(path);
  if (changed == nullptr) return {};
  std::vector affected{static_cast<std::uint32_t>(changed - map.files.data())};
  const auto package = python_package_of(path);
  if (!package) return affected;
  for (auto file = std::ranges::lower_bound(map.files, *package, std::less<>(), &MappedFile::path);
       file != map.files.end() && file->path.starts_with(*package); ++file) {
    if (file->path.ends_with(".py")) affected.push_back(static_cast<std::uint32_t>(file - map.files.begin()));
  }
  return affected;
}

struct User {
  std::uint32_t file = 0;
  bool visits = false;
};

}  // namespace

std::vector<std::optional<DependencyChain>> chains_to(const SourceMap& map, std::span<const std::string> changed) {
  std::vector<std::vector<User>> users(map.files.size());
  for (std::uint32_t user = 0; user < map.files.size(); ++user) {
    for (const auto used : map.files[user].uses) users.at(used).push_back({.file = user});
    for (const auto page : map.files[user].visits) users.at(page).push_back({.file = user, .visits = true});
  }
  std::vector<std::optional<DependencyChain>> chains(map.files.size());
  std::deque<std::pair<std::uint32_t, DependencyChain>> waiting;
  const auto reach = [&](std::uint32_t file, const DependencyChain& chain) {
    if (chains[file]) return;
    chains[file] = chain;
    waiting.emplace_back(file, chain);
  };
  for (const auto& path : changed) {
    const auto affected = directly_affected(map, path);
    for (const auto file : affected) reach(file, {.changed = affected.front(), .next = affected.front()});
  }
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto [file, chain] = waiting.front();
    for (const User user : users[file])
      reach(user.file, {.changed = chain.changed, .next = file, .page = user.visits ? file : chain.page});
  }
  return chains;
}

std::vector<std::string> changes_without_tests(const SourceMap& map, std::span<const std::string> changed,
                                               std::vector<std::uint32_t> tests) {
  std::vector<bool> is_used(map.files.size());
  for (auto waiting = std::move(tests); !waiting.empty();) {
    const auto file = waiting.back();
    waiting.pop_back();
    if (is_used.at(file)) continue;
    is_used[file] = true;
    append(waiting, map.files[file].uses);
    append(waiting, map.files[file].visits);
  }
  std::vector<std::string> unused;
  std::ranges::copy_if(changed, std::back_inserter(unused), [&](const std::string& path) {
    return std::ranges::none_of(directly_affected(map, path), [&](std::uint32_t file) { return is_used[file]; });
  });
  return unused;
}

}  // namespace smart_tests
