#include "impact/traced_code.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

// The offset of the first whole word `name` from `from` on.
std::size_t find_word(std::string_view text, std::string_view name, std::size_t from = 0) {
  // memmem is several times faster than std::string_view::find.
  while (const void* found =
             name.empty() ? nullptr : memmem(text.begin() + from, text.size() - from, name.begin(), name.size())) {
    const auto start = static_cast<std::size_t>(static_cast<const char*>(found) - text.begin());
    from = start + name.size();
    if ((start == 0 || !is_identifier_character(text[start - 1])) &&
        (from == text.size() || !is_identifier_character(text[from])))
      return start;
  }
  return std::string_view::npos;
}

bool has_word(std::string_view text, std::string_view name) {
  return find_word(text, name) != std::string_view::npos;
}

bool is_only_compared(const Outline& outline, BlockId block, std::size_t at) {
  const auto before = outline.text(0).substr(outline[block].start, at - outline[block].start);
  const auto label = outline[block].statement.label;
  const bool is_key = !before.contains('\n') && outline.language() == Language::python &&
                      !outline[outline[block].parent].is(StatementKind::type) &&
                      outline.text(0).data() + at < label.end() &&
                      outline.text(block).substr(label.size()).starts_with(':');
  const auto check = before.rfind("isinstance(");
  return is_key || before.ends_with("instanceof ") ||
         (check != std::string_view::npos && !before.substr(check).contains(')'));
}

// `text` is that of the file's outline, or a copy in lower case.
void add_mentions(const CodeFile& file, std::string_view text, std::string_view name, std::vector<Mention>& mentions) {
  const Outline& outline = file.outline();
  for (auto at = find_word(text, name); at != std::string_view::npos; at = find_word(text, name, at + name.size())) {
    const BlockId block = outline.block_at(at);
    mentions.push_back({.file = &file,
                        .block = block,
                        .is_in_decorator = at < outline[block].head,
                        .is_member = at > 0 && text[at - 1] == '.',
                        .is_only_compared = is_only_compared(outline, block, at),
                        .is_definition = outline[block].statement.name.data() == outline.text(0).data() + at &&
                                         !outline.text(0).substr(at + name.size()).starts_with(',') &&
                                         runs_on_import(outline, block) && !outline[block].is(StatementKind::other),
                        .string = outline.string_at(at)});
  }
}

// `DateAdd` gives `dateadd` and `date_add`.
std::vector<std::string> loose_spellings(std::string_view name) {
  std::string snake;
  for (std::size_t n = 0; n < name.size(); ++n) {
    if (n > 0 && std::isupper(static_cast<unsigned char>(name[n])) != 0 &&
        std::islower(static_cast<unsigned char>(name[n - 1])) != 0)
      snake += '_';
    snake += name[n];
  }
  if (snake == name) return {lower(name)};
  return {lower(name), lower(snake)};
}

}  // namespace

std::string_view module_word(std::string_view path) {
  const auto stem = stem_of(path);
  return after_last(stem == "index" || stem == "__init__" ? base_name(folder_of(path)) : stem, "-");
}

// A few words are found sooner by searching the text than by making a table of its words.
bool CodeFile::may_have(std::string_view word) const {
  constexpr int k_few_questions = 12;
  if (++questions_ <= k_few_questions || !std::ranges::all_of(word, is_identifier_character)) return true;
  if (words_.empty()) {
    words_.resize(std::bit_ceil(text_.size() + 64));
    for_each_identifier(text_, [&](std::string_view each) { words_[term_of(each) & (words_.size() - 1)] = true; });
  }
  return words_[term_of(word) & (words_.size() - 1)] || word.empty() ||
         std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}

const std::string& CodeFile::lower_text() const {
  if (lower_text_.empty()) lower_text_ = lower(text_);
  return lower_text_;
}

const Outline& CodeFile::outline() const {
  if (!outline_) outline_ = std::make_unique<Outline>(path_, text_);
  return *outline_;
}

TracedCode::TracedCode(const Traces& traces, const CodeFiles& files) : traces_(traces), files_(files) {
  for (TraceNumber test = 0; test < traces.tests.size(); ++test)
    tests_by_file_[traces.tests[test].path.file()].add(test);
  for (const auto& [path, file] : files) {
    if (language_of(path) == Language::unknown) continue;
    code_.push_back(&file);
    has_drift_ |= !file.blob().empty() && has_drifted(file);
  }
}

void TracedCode::add(const TestRuns& runs, TestSet& tests) {
  runs.for_each_run([&](TraceNumber first, std::uint32_t count) { tests.set(first, count, true); });
}

bool TracedCode::has_drifted(const CodeFile& file) const {
  const TracedFile* traced = traces_.file(file.path());
  return traced == nullptr || file.blob().empty() || traced->blob != file.blob();
}

void TracedCode::note_old_version(std::string_view path, const Outline& outline) {
  const TracedFile* file = traces_.file(path);
  const TracedFunction* whole = file != nullptr ? file->function(0) : nullptr;
  has_drift_ |= whole != nullptr && whole->digest != outline.digest(0);
}

bool TracedCode::is_test_file(std::string_view path) const {
  return tests_by_file_.contains(path) && is_test_code(path);
}

bool TracedCode::is_test_code(std::string_view path) const {
  if (const auto known = test_code_.find(path); known != test_code_.end()) return known->second;
  return test_code_[std::string(path)] =
             is_among_tests(path) || (tests_by_file_.contains(path) && is_named_as_test(path));
}

TestSet TracedCode::tests_in(std::string_view path) const {
  TestSet tests = no_tests();
  for (auto file = tests_by_file_.lower_bound(path); file != tests_by_file_.end() && file->first.starts_with(path);
       ++file) {
    if (path.empty() || file->first == path || file->first[path.size()] == '/') add(file->second, tests);
  }
  return tests;
}

const TestSet& TracedCode::tests_executing(std::string_view path) const {
  const auto [entry, is_new] = executors_.try_emplace(std::string(path), traces_.tests.size());
  if (const TracedFile* file = is_new ? traces_.file(path) : nullptr) {
    for (const auto& function : file->functions) add(function.executed_by.tests, entry->second);
  }
  return entry->second;
}

std::vector<const CodeFile*> TracedCode::recent_importers(std::string_view path) const {
  std::vector<const CodeFile*> importers;
  for (const Mention& mention : recent_mentions(module_word(path))) {
    const Outline& outline = mention.file->outline();
    const bool is_import = outline[mention.block].is(StatementKind::import) ||
                           outline[outline[mention.block].parent].is(StatementKind::import);
    const bool is_a_path =
        mention.string.find_first_of("./") != std::string_view::npos && !mention.string.contains(' ');
    if ((is_import || is_a_path) && mention.file->path() != path) importers.push_back(mention.file);
  }
  sort_unique(importers);
  return importers;
}

std::vector<std::string_view> TracedCode::with_recent_importers(std::string_view path) const {
  std::vector<std::string_view> paths{path};
  for (std::size_t n = 0; n < paths.size(); ++n) {
    // The traces show who loads a traced importer.
    if (n > 0 && traces_.file(paths[n]) != nullptr) continue;
    for (const CodeFile* importer : recent_importers(paths[n])) {
      if (!contains(paths, importer->path())) paths.emplace_back(importer->path());
    }
  }
  return paths;
}

TestSet TracedCode::tests_loading(std::string_view path) const {
  TestSet tests = tests_executing(path);
  for (const auto each : with_recent_importers(path)) {
    tests |= tests_in(each);
    if (const TracedFile* file = traces_.file(each)) {
      add(file->loaded_by.tests, tests);
      add(file->read_by.tests, tests);
      // The runner's own set-up serves all tests.
      if (!file->loaded_by.imports.empty() || !file->read_by.imports.empty()) tests.set();
    }
  }
  return tests;
}

bool TracedCode::may_be_imported_now(std::string_view path) const {
  return std::ranges::any_of(with_recent_importers(path),
                             [&](std::string_view each) { return traces_.file(each) != nullptr; });
}

const std::vector<Mention>& TracedCode::mentions(std::string_view name) {
  const auto [entry, is_new] = mentions_.try_emplace(std::string(name));
  if (!is_new) return entry->second;
  for (const CodeFile* file : code_) {
    if (file->may_have(name) && has_word(file->text(), name))
      add_mentions(*file, file->outline().text(0), name, entry->second);
  }
  return entry->second;
}

std::vector<Mention> TracedCode::recent_mentions(std::string_view name) const {
  std::vector<Mention> found;
  for (const CodeFile* file : code_) {
    if (has_drifted(*file) && file->may_have(name) && has_word(file->text(), name))
      add_mentions(*file, file->outline().text(0), name, found);
  }
  return found;
}

const std::vector<Mention>& TracedCode::loose_mentions(std::string_view name) {
  const auto [entry, is_new] = loose_mentions_.try_emplace(std::string(name));
  if (!is_new) return entry->second;
  for (const auto& spelling : loose_spellings(name)) {
    for (const CodeFile* file : code_) {
      if (is_test_code(file->path()) && file->may_have(spelling) && has_word(file->lower_text(), spelling))
        add_mentions(*file, lower(file->outline().text(0)), spelling, entry->second);
    }
  }
  // Only a string names a class in another way than its code does.
  std::erase_if(entry->second, [](const Mention& mention) { return mention.string.empty(); });
  return entry->second;
}

std::vector<const TracedFile*> TracedCode::data_with(std::string_view name) const {
  std::vector<const TracedFile*> found;
  const auto spellings = loose_spellings(name);
  for (const auto& traced : traces_.files) {
    const auto file = traced.is_code ? files_.end() : files_.find(traced.path);
    const auto is_there = [&](const std::string& spelling) {
      return file->second.may_have(spelling) && has_word(file->second.lower_text(), spelling);
    };
    if (file != files_.end() && std::ranges::any_of(spellings, is_there)) found.push_back(&traced);
  }
  return found;
}

}  // namespace smart_tests
