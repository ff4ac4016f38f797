#include "impact/traced_code.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"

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

// `text` is that of the file's outline, or a copy in lower case.
void add_mentions(const CodeFile& file, std::string_view text, std::string_view name, std::vector<Mention>& mentions) {
  const Outline& outline = file.outline();
  for (auto at = find_word(text, name); at != std::string_view::npos; at = find_word(text, name, at + name.size())) {
    const BlockId block = outline.block_at(at);
    mentions.push_back({.file = &file,
                        .block = block,
                        .is_in_decorator = at < outline[block].head,
                        .is_member = at > 0 && text[at - 1] == '.'});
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
    if (language_of(path) != Language::unknown) code_.push_back(&file);
  }
}

void TracedCode::add(const TestRuns& runs, TestSet& tests) {
  runs.for_each_run([&](TraceNumber first, std::uint32_t count) { tests.set(first, count, true); });
}

bool TracedCode::has_drifted(const CodeFile& file) const {
  const TracedFile* traced = traces_.file(file.path());
  return traced == nullptr || file.blob().empty() || traced->blob != file.blob();
}

bool TracedCode::is_test_code(std::string_view path) const {
  return tests_by_file_.contains(path) || is_test_by_name(path);
}

TestSet TracedCode::tests_in(std::string_view path) const {
  TestSet tests = no_tests();
  for (auto file = tests_by_file_.lower_bound(path); file != tests_by_file_.end() && file->first.starts_with(path);
       ++file) {
    if (path.empty() || file->first == path || file->first[path.size()] == '/') add(file->second, tests);
  }
  return tests;
}

TestSet TracedCode::tests_executing(std::string_view path) const {
  TestSet tests = no_tests();
  if (const TracedFile* file = traces_.file(path)) {
    for (const auto& function : file->functions) add(function.executed_by.tests, tests);
  }
  return tests;
}

const std::vector<Mention>& TracedCode::mentions(std::string_view name) {
  const auto [entry, is_new] = mentions_.try_emplace(std::string(name));
  if (!is_new) return entry->second;
  for (const CodeFile* file : code_) {
    if (has_word(file->text(), name)) add_mentions(*file, file->outline().text(0), name, entry->second);
  }
  return entry->second;
}

std::vector<Mention> TracedCode::recent_mentions(std::string_view name) const {
  std::vector<Mention> found;
  for (const CodeFile* file : code_) {
    if (has_drifted(*file) && has_word(file->text(), name)) add_mentions(*file, file->outline().text(0), name, found);
  }
  return found;
}

std::vector<Mention> TracedCode::loose_mentions(std::string_view name) const {
  std::vector<Mention> found;
  for (const auto& spelling : loose_spellings(name)) {
    for (const CodeFile* file : code_) {
      if (is_test_code(file->path()) && has_word(file->lower_text(), spelling))
        add_mentions(*file, lower(file->outline().text(0)), spelling, found);
    }
  }
  return found;
}

std::vector<const TracedFile*> TracedCode::data_with(std::string_view name) const {
  std::vector<const TracedFile*> found;
  const auto spellings = loose_spellings(name);
  for (const auto& traced : traces_.files) {
    const auto file = traced.is_code ? files_.end() : files_.find(traced.path);
    const auto is_there = [&](const std::string& spelling) { return has_word(file->second.lower_text(), spelling); };
    if (file != files_.end() && std::ranges::any_of(spellings, is_there)) found.push_back(&traced);
  }
  return found;
}

}  // namespace smart_tests
