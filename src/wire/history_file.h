#pragma once

// The line format of `import`, `export` and `evaluate`, specified in docs/data.md. A plain line has only the common
// keys; a line from `export` also has the key "smart_tests", which holds everything.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "domain/session_record.h"
#include "system/line_files.h"

namespace smart_tests {

constexpr const char* k_export_key = "smart_tests";
constexpr int k_export_format = 1;

// A file's own name where that cannot be mistaken for a test path string, else the string.
std::string history_name(const TestPath& test);
TestPath history_path(const std::string& name);

class HistoryReader {
 public:
  // `suite` is for plain lines, which name none.
  HistoryReader(const std::string& path, std::optional<std::string> suite);

  // Throws an Error that names the file and the line.
  std::optional<SessionRecord> next();
  [[nodiscard]] double share_read() const { return lines_.share_read(); }

  // How the last line spelled its tests, if it was a plain one. Several spellings may mean one test.
  using Spellings = std::multimap<TestPath, std::string>;
  Spellings take_spellings() { return std::move(spellings_); }

 private:
  SessionRecord parse_line(std::string_view line);
  void place_plain(SessionRecord& record);

  std::string path_;
  std::optional<std::string> suite_;
  LineReader lines_;
  std::size_t line_number_ = 0;
  Spellings spellings_;
  Session previous_;
  std::string previous_build_;  // As the last line names it. Its plans are written once.
  std::map<std::string, int> times_seen_;
  std::map<std::string, std::shared_ptr<const Plan>> plans_;
};

class HistoryWriter {
 public:
  explicit HistoryWriter(const std::string& path) : lines_(path) {}

  void write(const SessionRecord& record);
  void commit() { lines_.commit(); }

 private:
  std::string distinct_name(const Build& build);

  LineWriter lines_;
  std::map<std::string, std::vector<std::string>> builds_by_name_;
  std::string build_;            // The identity of the last line's.
  std::set<std::string> plans_;  // Written for that build.
};

}  // namespace smart_tests
