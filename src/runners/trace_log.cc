#include "runners/trace_log.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "reports/json_fields.h"
#include "system/files.h"

namespace smart_tests {
namespace {

class LogReader {
 public:
  LogReader(Spelling& spelling, const TestLookup& test_of) : spelling_(spelling), test_of_(test_of) {}

  void add_log(std::string_view text) {
    const auto lines = lines_of(trim(text));
    if (lines.empty() || !lines.back().contains(R"("finished")")) return;
    first_function_ = static_cast<std::uint32_t>(raw_.functions.size());
    for (const auto line : lines) {
      const Json json = parse_json(line);
      if (json.contains("file")) add_functions(json);
      if (json.contains("test") || json.contains("import")) add_entry(json);
      if (!json.contains("finished")) continue;
      raw_.is_isolated = field(json, "isolated") == true && (raw_.is_isolated || logs_ == 0);
      raw_.ignores_types = field(json, "ignores_types") == true;
      ++logs_;
    }
  }

  // A process that a test file or its set-up starts on import may serve any of their tests.
  RawTraces finish() && {
    for (auto& entry : raw_.entries) {
      const std::string file = partial_imports_.empty() ? "" : entry.test.path.file();
      entry.test.is_partial |= std::ranges::any_of(partial_imports_, [&](const std::string& imported) {
        return imported.empty() || file == imported || file.starts_with(folder_set_up_by(imported).value_or("\n"));
      });
    }
    sort_unique(raw_.code_files);
    return std::move(raw_);
  }

 private:
  std::string stored(const std::string& path) {
    return is_absolute_path(path) ? spelling_.stored(path) : normal_path(path);
  }

  std::uint32_t number_of(const std::string& path) {
    if (const auto known = by_spelling_.find(path); known != by_spelling_.end()) return known->second;
    const auto [entry, is_new] = by_path_.try_emplace(stored(path), raw_.files.size());
    if (is_new) raw_.files.push_back(entry->first);
    return by_spelling_[path] = entry->second;
  }

  static std::uint32_t number_at(const Json& value) {
    if (!value.is_number_unsigned()) throw Error("{:.80} is no number of a line or a function", json_text(value));
    return value;
  }

  void add_functions(const Json& json) {
    const auto file = raw_.code_files.emplace_back(number_of(text_in(json, "file")));
    for (const auto& lines : list_in(json, "functions")) {
      if (!lines.is_array() || lines.empty()) throw Error("a function must be a list of its first and last line");
      raw_.functions.push_back(
          {.file = file, .first_line = number_at(lines[0]), .last_line = lines.size() > 1 ? number_at(lines[1]) : 0});
    }
  }

  void add_entry(const Json& json) {
    const bool is_partial = field(json, "partial") == true;
    RawTraces::Entry* entry = nullptr;
    if (json.contains("test")) {
      const TestPath test = test_of_(text_in(json, "test"));
      if (test.empty()) return;
      const auto [place, is_new] = by_test_.try_emplace(test.id(), raw_.entries.size());
      entry =
          is_new ? &raw_.entries.emplace_back(RawTraces::Entry{.test = {.path = test}}) : &raw_.entries[place->second];
      entry->test.is_partial |= is_partial;
      append(entry->test.urls, texts_in(json, "urls"));
      sort_unique(entry->test.urls);
    } else {
      const std::string file = text_in(json, "import");
      entry = &raw_.entries.emplace_back(RawTraces::Entry{.imported = file.empty() ? "" : stored(file)});
      if (is_partial) partial_imports_.push_back(entry->imported);
    }
    for (const auto& number : list_in(json, "ran")) {
      if (number_at(number) >= raw_.functions.size() - first_function_)
        throw Error("function {} is not declared", number_at(number));
      entry->ran.push_back(first_function_ + number_at(number));
    }
    for (const auto& path : texts_in(json, "read")) entry->read.push_back(number_of(path));
    for (const auto& path : texts_in(json, "loaded"))
      entry->loaded.push_back(raw_.code_files.emplace_back(number_of(path)));
  }

  Spelling& spelling_;
  const TestLookup& test_of_;
  RawTraces raw_;
  std::size_t logs_ = 0;
  std::uint32_t first_function_ = 0;
  StringMap<std::uint32_t> by_spelling_;
  StringMap<std::uint32_t> by_path_;
  std::unordered_map<PathId, std::size_t> by_test_;
  std::vector<std::string> partial_imports_;
};

}  // namespace

RawTraces read_trace_logs(std::span<const std::string> logs, Spelling& spelling, const TestLookup& test_of) {
  LogReader reader(spelling, test_of);
  for (const auto& log : logs) about(log, [&] { reader.add_log(read_text(log)); });
  return std::move(reader).finish();
}

}  // namespace smart_tests
