#pragma once

// Joins traces to the code as it is now: it finds the functions that were traced, and the blocks that mention a name.
// A file is outlined only when something asks for it, since most changes need few.

#include <boost/dynamic_bitset.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "domain/traces.h"
#include "impact/edits.h"

namespace smart_tests {

// It has a bit for each TraceNumber.
using TestSet = boost::dynamic_bitset<>;

// One file of the code under test.
class CodeFile {
 public:
  CodeFile(std::string path, std::string text, std::string blob)
      : path_(std::move(path)), text_(std::move(text)), blob_(std::move(blob)) {}

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& blob() const { return blob_; }  // "" if it has uncommitted edits.
  // Whether the text may have the word, in any case. It is seldom wrong, and never says no wrongly.
  [[nodiscard]] bool may_have(std::string_view word) const;
  [[nodiscard]] const std::string& lower_text() const;
  [[nodiscard]] const Outline& outline() const;

 private:
  std::string path_;
  std::string text_;
  std::string blob_;
  mutable int questions_ = 0;
  mutable std::vector<bool> words_;  // A bit for the hash of each word.
  mutable std::string lower_text_;
  mutable std::unique_ptr<Outline> outline_;
};
using CodeFiles = std::map<std::string, CodeFile, std::less<>>;

struct Mention {
  const CodeFile* file = nullptr;
  BlockId block = 0;
  bool is_in_decorator = false;
  bool is_member = false;         // A dot stands before it.
  bool is_only_compared = false;  // It is the key of an entry, or a class that an object is checked against.
  bool is_definition = false;     // It is the name that the block defines.
  std::string_view string;        // The string that it lies in, if any.
};

// The word by which an import names the file.
std::string_view module_word(std::string_view path);

class TracedCode {
 public:
  // Both must outlive this object.
  TracedCode(const Traces& traces, const CodeFiles& files);

  [[nodiscard]] const Traces& traces() const { return traces_; }
  [[nodiscard]] const CodeFiles& files() const { return files_; }
  [[nodiscard]] TestSet no_tests() const { return TestSet(traces_.tests.size()); }
  static void add(const TestRuns& runs, TestSet& tests);

  // Whether the file is not what it was when it was traced.
  [[nodiscard]] bool has_drifted(const CodeFile& file) const;
  // Whether any code was before the change.
  [[nodiscard]] bool has_drift() const { return has_drift_; }
  // Tells that a changed file had this outline before the change.
  void note_old_version(std::string_view path, const Outline& outline);
  // A module that has doctests is none.
  [[nodiscard]] bool is_test_file(std::string_view path) const;
  // Whether it is a test file, or a helper that lies among them.
  [[nodiscard]] bool is_test_code(std::string_view path) const;
  // The tests whose own file this is, or lies below it if it is a folder. "" is the root.
  [[nodiscard]] TestSet tests_in(std::string_view path) const;
  // The tests that have executed any of its functions.
  [[nodiscard]] const TestSet& tests_executing(std::string_view path) const;
  // For isolated tests: those that have loaded the file, or a file that may have come to import it since.
  [[nodiscard]] TestSet tests_loading(std::string_view path) const;
  // Whether a file that has drifted names this one, as an import does.
  [[nodiscard]] bool may_be_imported_now(std::string_view path) const;

  const std::vector<Mention>& mentions(std::string_view name);
  // Only those in files that have drifted.
  [[nodiscard]] std::vector<Mention> recent_mentions(std::string_view name) const;
  // Those in test code, whatever their case and underscores. Tests often name a class in a string, as in `mode="fast"`.
  const std::vector<Mention>& loose_mentions(std::string_view name);
  // The data files that have the name in that way.
  [[nodiscard]] std::vector<const TracedFile*> data_with(std::string_view name) const;

 private:
  [[nodiscard]] std::vector<const CodeFile*> recent_importers(std::string_view path) const;
  [[nodiscard]] std::vector<std::string_view> with_recent_importers(std::string_view path) const;

  const Traces& traces_;
  const CodeFiles& files_;
  std::vector<const CodeFile*> code_;
  bool has_drift_ = false;
  std::map<std::string, TestRuns, std::less<>> tests_by_file_;
  // These keep the answers, which many edits ask for again.
  StringMap<std::vector<Mention>> mentions_;
  StringMap<std::vector<Mention>> loose_mentions_;
  mutable StringMap<TestSet> executors_;
  mutable StringMap<bool> test_code_;
};

}  // namespace smart_tests
