#include "runners/lcov_traces.h"

#include <re2/re2.h>

#include <deque>
#include <unordered_map>

#include "base/error.h"
#include "base/sorted.h"
#include "checkout/source_files.h"
#include "domain/file_names.h"
#include "impact/outline.h"
#include "runners/lcov_records.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Gives "" for a file that is not the repository's.
std::string repository_file(std::string_view name, Spelling& spelling) {
  static const RE2 k_sandbox(R"(^(.*/execroot/[^/]+|/proc/self/cwd)/)");
  static const RE2 k_foreign(R"(^(/usr/(local/)?(include|lib)|/rustc|external|bazel-out)/|/\.cargo/(registry|git)/)");
  const Workspace& workspace = spelling.workspace();
  std::string path = normal_path(name);
  const bool is_from_root = RE2::Replace(&path, k_sandbox, "");
  for (const std::string& stored : {is_from_root ? path : spelling.stored(path), path}) {
    if (!is_absolute_path(stored) && !stored.starts_with("../") && is_file(workspace.absolute(stored))) return stored;
  }
  if (RE2::PartialMatch(path, k_foreign)) return "";
  // The path may start from a build folder that we do not know, or lie in another checkout.
  while (path.starts_with("../")) path.erase(0, 3);
  const std::string found = spelling.find(path).value_or("");
  const bool is_namesake = !found.empty() && is_absolute_path(path) && is_file(path) &&
                           bytes_if_any(path) != bytes_if_any(workspace.absolute(found));
  return is_namesake ? "" : found;
}

class Collector {
 public:
  explicit Collector(Spelling& spelling) : spelling_(spelling) {}

  // Lines count as well as functions, because a function that was inlined may have no count of its own.
  void add(const TestPath& test, const LcovRecord& record) {
    const auto [place, is_new] = by_test_.try_emplace(test.id(), raw_.entries.size());
    if (is_new) raw_.entries.push_back({.test = {.path = test}});
    Source* source = record.source.empty() ? nullptr : source_of(record.source);
    if (source == nullptr) return;
    for (const auto line : record.not_executed) function_at(*source, line);
    std::vector<std::uint32_t> ran;
    for (const auto line : record.executed) {
      if (const auto function = function_at(*source, line)) ran.push_back(*function);
    }
    sort_unique(ran);
    append(raw_.entries[place->second].ran, ran);
  }

  LcovTraces finish() && {
    LcovTraces result;
    // Coverage leaves out whatever was not instrumented, and every header that has no code. One function outside the
    // repository says so, and an edit of a file that the coverage lacks may then affect any test.
    const auto unseen = static_cast<std::uint32_t>(raw_.functions.size());
    raw_.functions.push_back({.file = static_cast<std::uint32_t>(raw_.files.size())});
    raw_.files.emplace_back("/not instrumented");
    for (auto& entry : std::exchange(raw_.entries, {})) {
      if (entry.ran.empty()) {
        result.idle.push_back(entry.test.path);
        continue;
      }
      entry.ran.push_back(unseen);
      raw_.entries.push_back(std::move(entry));
    }
    result.raw = std::move(raw_);
    return result;
  }

 private:
  struct Source {
    Source(std::uint32_t number, const std::string& path, std::string_view text) : file(number), outline(path, text) {}

    std::uint32_t file;
    Outline outline;
    std::unordered_map<BlockId, std::uint32_t> functions;
  };

  Source* source_of(std::string_view name) {
    const auto [known, is_new] = by_name_.try_emplace(std::string(name));
    if (!is_new) return known->second;
    const std::string path = repository_file(name, spelling_);
    if (path.empty()) return nullptr;
    Source*& source = by_path_[path];
    if (source == nullptr) {
      const auto file = raw_.code_files.emplace_back(static_cast<std::uint32_t>(raw_.files.size()));
      raw_.files.push_back(path);
      source = &sources_.emplace_back(file, path, working_text(spelling_.workspace().absolute(path)));
    }
    return known->second = source;
  }

  // A line outside all functions stands for its whole file. In compiled code it is left out, since an edit there
  // affects every test anyway.
  std::optional<std::uint32_t> function_at(Source& source, std::uint32_t line) {
    const Outline& outline = source.outline;
    BlockId outermost = 0;
    for (BlockId block = outline.is_understood() ? outline.block_of_lines(line, line) : 0; block != 0;
         block = outline[block].parent) {
      if (outline[block].is(StatementKind::function)) outermost = block;
    }
    const bool is_compiled = outline.language() == Language::like_c || outline.language() == Language::go;
    if (outermost == 0 && is_compiled && outline.is_understood()) return std::nullopt;
    const auto [function, is_new] = source.functions.try_emplace(outermost, raw_.functions.size());
    if (is_new)
      raw_.functions.push_back(
          {.file = source.file, .first_line = outermost == 0 ? line : outline[outermost].first_line});
    return function->second;
  }

  Spelling& spelling_;
  RawTraces raw_;
  std::deque<Source> sources_;
  StringMap<Source*> by_name_;
  StringMap<Source*> by_path_;
  std::unordered_map<PathId, std::size_t> by_test_;
};

}  // namespace

LcovTraces read_lcov_traces(std::span<const std::string> files, Spelling& spelling, CoverageNames& names) {
  Collector collector(spelling);
  for (const auto& file : files) {
    const std::string text = read_text(file);
    std::map<std::string_view, TestPath> tests;
    about(file, [&] {
      read_lcov(text, [&](const LcovRecord& record) {
        const auto [test, is_new] = tests.try_emplace(record.test);
        if (is_new) test->second = names.test_of(record.test, file);
        if (!test->second.empty()) collector.add(test->second, record);
      });
    });
    // Bazel writes an empty file for a test that it could not measure.
    if (const TestPath test = tests.empty() ? names.test_of("", file) : TestPath(); !test.empty())
      collector.add(test, {});
  }
  return std::move(collector).finish();
}

}  // namespace smart_tests
