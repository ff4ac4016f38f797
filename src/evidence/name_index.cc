#include "evidence/name_index.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/portable_math.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"
#include "evidence/term_filter.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

// A name that more files define, such as `init`, says nothing about which of them is meant.
constexpr std::size_t k_most_definers = 5;

// A term is a hash already, so equal hashes mean equal names. Its lowest bit is the same for every name.
std::optional<std::uint32_t> find_in(const HashIndex& index, Term term) {
  return index.find(term >> 1, [](std::uint32_t) { return true; });
}

// Stylesheets and assets are often named after the code that uses them, and would make its name look ambiguous.
bool takes_part(const SourceFile& file) {
  return file.is_test || file.is_changed || is_source_file(file.path);
}

// This is the squared inverse document frequency, scaled to at most 1, for each number of mentions.
std::vector<double> rarities(std::size_t files, std::uint32_t most_mentions) {
  const auto count = static_cast<double>(files + 2);
  const double highest = portable_log(count / 2);
  std::vector<double> squares;
  for (std::uint32_t mentions = 0; mentions <= most_mentions; ++mentions) {
    const double rarity = portable_log(count / std::max(2U, mentions)) / highest;
    squares.push_back(rarity * rarity);
  }
  return squares;
}

}  // namespace

NameIndex::NameIndex(const FileTable& files) {
  std::vector<bool> included(files.size());
  std::size_t most_names = 0;
  for (const FileId file : files.ids()) {
    included[file] = takes_part(files[file]);
    most_names += files[file].summary.definitions().size() + 1;
  }
  names_.reserve(most_names);
  index_.reserve(most_names / 2);
  for (const FileId file : files.ids()) {
    files.summary_ahead(file, 4).prefetch_definitions();
    for (const Term name : files.summary_ahead(file, 1).definitions()) index_.prefetch(name >> 1);
    if (included[file]) add_definer(files[file], file);
    add_provider(files[file], file);
  }

  for (auto& name : names_) {
    if (name.definers.size > k_most_definers) name.definers = {};
  }

  find_mentions(files, included);
  std::uint32_t most_mentions = 0;
  for (const auto name : mentioned_) most_mentions = std::max(most_mentions, ++names_[name].mentions);

  const auto rarity = rarities(std::ranges::count(included, true), most_mentions);
  for (auto& name : names_) {
    if (name.definers.size > 0) name.specificity = static_cast<float>(rarity[name.mentions] / name.definers.size);
  }
}

void NameIndex::find_mentions(const FileTable& files, const std::vector<bool>& included) {
  TermFilter filter(names_.size() / 2);
  for (const auto& name : names_) {
    if (name.definers.size + name.providers.size > 0) filter.add(name.term);
  }
  std::size_t all_terms = 0;
  for (const FileId file : files.ids()) all_terms += files[file].summary.terms().size();
  mentioned_.reserve(all_terms);
  for (const FileId file : files.ids()) {
    files.summary_ahead(file, 2).prefetch_terms();
    first_mention_.push_back(mentioned_.size());
    if (!included[file] || files[file].is_only_in_change) continue;
    const auto terms = files[file].summary.terms();
    for (const auto position : filter.positions_in(terms)) mentioned_.push_back(terms[position]);
  }
  first_mention_.push_back(mentioned_.size());

  // The list now holds terms. They are replaced by their names in a second pass, which can look ahead in the index.
  constexpr std::size_t k_ahead = 16;
  std::size_t kept = 0;
  for (const FileId file : files.ids()) {
    for (std::size_t at = std::exchange(first_mention_[file], kept); at < first_mention_[file + 1]; ++at) {
      if (at + k_ahead < mentioned_.size()) index_.prefetch(mentioned_[at + k_ahead] >> 1);
      if (const auto name = find_in(index_, mentioned_[at])) mentioned_[kept++] = *name;
    }
  }
  first_mention_.back() = kept;
  mentioned_.resize(kept);
}

const NameIndex::Name* NameIndex::find(Term term) const {
  const auto found = find_in(index_, term);
  return found ? &names_[*found] : nullptr;
}

NameIndex::Name& NameIndex::ensure(Term term) {
  if (const auto found = find_in(index_, term)) return names_[*found];
  index_.add(term >> 1, static_cast<std::uint32_t>(names_.size()));
  return names_.emplace_back(Name{.term = term});
}

void NameIndex::add_definer(const SourceFile& source, FileId file) {
  // A list that has passed the limit will be dropped, so it need not grow.
  const auto define = [&](Term term) {
    if (auto& definers = ensure(term).definers; definers.size <= k_most_definers) lists_.add(definers, file);
  };
  const auto definitions = source.summary.definitions();
  for (const Term name : definitions) define(name);
  if (const Term own = name_term(stem_of(source.path)); !sorted_contains(definitions, own)) define(own);
}

void NameIndex::add_provider(const SourceFile& source, FileId file) {
  const std::string& path = source.path;
  if (!uses_classes_without_imports(path) && !is_auto_imported_by_nuxt(path)) return;
  const auto provide = [&](Term term) {
    auto& providers = ensure(term).providers;
    if (providers.size == 0 || providers.newest != file) lists_.add(providers, file);
  };
  provide(name_term(stem_of(path)));
  // Nuxt calls components/base/Button.vue `BaseButton`, and `LazyBaseButton` when it is loaded on demand.
  if (path.ends_with(".vue")) {
    const std::string nested = replace_all(before_first(after_last(path, "components/"), "."), "/", "");
    provide(name_term(nested));
    provide(name_term("Lazy" + nested));
  }
  // In these languages a file need not be named after what it defines.
  if (source.is_test || source.is_only_in_change ||
      !contains(std::array{"js"sv, "kt"sv, "scala"sv, "swift"sv, "ts"sv}, extension_of(path)))
    return;
  for (const Term name : source.summary.definitions()) provide(name);
}

}  // namespace smart_tests
