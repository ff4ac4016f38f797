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

// A test's name in a history file: the plain file name if that cannot be mistaken for a test path string, and otherwise
// the test path string.
std::string history_name(const TestPath& test);
TestPath history_path(const std::string& name);

class HistoryReader {
 public:
  // `suite` is used for plain lines, which do not name their suite.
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
  std::string previous_build_;  // The build that the last line named. A build's plans are written only once.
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
  std::string build_;            // The identity of the last line's build.
  std::set<std::string> plans_;  // The uids of the plans that have been written for that build.
};

}  // namespace smart_tests
