#include "relevance/reference_graph.h"

#include <algorithm>
#include <map>

#include "base/portable_math.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "relevance/source_lines.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_definers = 5;
// One name alone may be chance.
constexpr float k_one_name = 0.6F;

}  // namespace

void ReferenceGraph::collect_names(std::span<const SourceFile> files) {
  for (FileIndex file = 0; file < files.size(); ++file) {
    auto defined = files[file].summary->defined;
    defined.push_back(name_term(before_first(base_name(files[file].path), ".")));
    sort_unique(defined);
    for (const Term name : defined) names_[name].definers.push_back(file);
  }
  std::erase_if(names_, [](const auto& entry) { return entry.second.definers.size() > k_most_definers; });
  for (const auto& file : files) {
    for (const Term term : file.summary->terms) {
      if (const auto name = (term & 1) != 0 ? names_.find(term) : names_.end(); name != names_.end())
        ++name->second.mentions;
    }
  }
  const auto count = static_cast<double>(files.size() + 2);
  for (auto& [term, name] : names_) {
    const double rarity = portable_log(count / std::max(2U, name.mentions)) / portable_log(count / 2);
    name.strength = static_cast<float>(rarity * rarity / static_cast<double>(name.definers.size()));
  }
}

ReferenceGraph::ReferenceGraph(std::span<const SourceFile> files) : users_(files.size()), uses_(files.size()) {
  collect_names(files);
  const ImportResolver resolver(files);
  for (FileIndex user = 0; user < files.size(); ++user) {
    const FileSummary& summary = *files[user].summary;
    std::map<FileIndex, Reference> used;
    for (const Term term : summary.terms) {
      const auto name = (term & 1) != 0 ? names_.find(term) : names_.end();
      if (name == names_.end() || contains(name->second.definers, user)) continue;
      for (const FileIndex file : name->second.definers)
        used[file].strength += (1 - used[file].strength) * k_one_name * name->second.strength;
    }
    for (const auto& import : summary.imports) {
      if (const auto file = resolver.resolve(import, user); file && file != user)
        used[*file] = {.strength = 1, .imports = true};
    }
    for (auto& [file, reference] : used) {
      // Tests share helpers, but the code under test does not call them.
      if (files[file].is_test && !files[user].is_test && !reference.imports) continue;
      reference.user = user;
      users_[file].push_back(reference);
      uses_[user] += reference.strength;
    }
  }
}

float ReferenceGraph::strength_of(Term name) const {
  const auto found = names_.find(name);
  return found != names_.end() ? found->second.strength : 0;
}

}  // namespace smart_tests
