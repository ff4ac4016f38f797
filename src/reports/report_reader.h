#pragma once

// Reads a test report of any supported format, and hands over its cases one at a time.

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "domain/report.h"

namespace smart_tests {

// A case in the report's own terms. The runner's profile makes a test path of it.
// Besides cases, a reader hands over what the report says of the whole run, in the last fields of this struct.
struct ReportedCase {
  std::size_t suite_number = 0;  // Equal for the cases of one suite.
  std::string suite;             // The name of the innermost suite. For Robot, that of the top one if it holds suites.
  std::string file;
  std::string earlier_file;  // The file of the most recent suite that named one.
  std::string host;
  std::string class_name;
  std::string name;
  CaseResult result;          // Its path is set only by a format that states paths.
  std::string stopped_early;  // If it is set, this is no case, but the reason why the runner did not finish.
  // If it is set, this is no case, but the time to load the file, class or package that the other fields name. If they
  // name none, it is the time to load the one that holds all cases of the suite `suite_number`. Several add up.
  std::optional<Micros> load;
  // If one of these is set, this is no case, but a figure for the report's Origin. Several add up.
  Micros busy = 0;
  Micros cached = 0;
};

using CaseSink = std::function<void(ReportedCase)>;

// The failure text of a test that has started and not ended.
constexpr std::string_view k_was_running = "The runner ended while this was running";

// The suite name under which our plugins report a failed check after the tests, such as a coverage threshold.
constexpr std::string_view k_after_the_tests = "after the tests";

struct ReadOptions {
  // The attributes that may name the file of a JUnit case or suite, in order of preference.
  std::vector<std::string> file_attributes{"file", "filepath"};
  bool interrupted = false;  // The runner was stopped, so its log may end early.
};

// The file is valid XML or JSON of another kind, such as a coverage report.
class NotAReport : public Error {
 public:
  using Error::Error;
};

// Detects the format from the content. Returns why the runner stopped early if the report shows that, or "". Throws an
// Error that names the file, and the line where there is one; the caller must then drop the cases that it has been
// given. `take_timing` gets the entries that have a `load`, `busy` or `cached`.
std::string read_report(const std::string& path, const ReadOptions& options, const CaseSink& take_case,
                        const CaseSink& take_timing = {});

// Translates a reporter's word for an outcome. An unknown word counts as a failure, so that it cannot hide one.
Status status_named(std::string_view word);

}  // namespace smart_tests
