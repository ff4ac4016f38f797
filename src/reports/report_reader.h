#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "domain/report.h"

namespace smart_tests {

// A case in the report's own terms. The runner's profile makes a test path of it.
struct ReportedCase {
  std::size_t suite_number = 0;  // Equal for the cases of one suite.
  std::string suite;             // The innermost.
  std::string file;
  std::string earlier_file;  // Of the latest suite so far that named one.
  std::string host;
  std::string class_name;
  std::string name;
  CaseResult result;          // Its path is set only by a format that states paths.
  std::string stopped_early;  // If it is set, this is no case: a reader says so that the runner did not get through.
};

using CaseSink = std::function<void(ReportedCase)>;

// The failure text of a test that has started and not ended.
constexpr std::string_view k_was_running = "The runner ended while this was running";

// The suite of a failure that a plugin of `run` has seen in what the runner checks at its end, such as coverage.
constexpr std::string_view k_after_the_tests = "after the tests";

struct ReadOptions {
  std::vector<std::string> file_attributes{"file", "filepath"};  // Of JUnit cases and suites, best first.
  bool interrupted = false;                                      // The runner was stopped, so its log may end early.
};

// The file is sound XML or JSON of another kind, such as a coverage report.
class NotAReport : public Error {
 public:
  using Error::Error;
};

// Tells the format from the content. Throws an Error that names the file, and the line where there is one; the caller
// must then drop the cases that it has been given. Gives how the report shows that its runner stopped early, or "".
std::string read_report(const std::string& path, const ReadOptions& options, const CaseSink& take_case);

// Of the words that reporters use. One that is not known counts as a failure, so that it cannot hide one.
Status status_named(std::string_view word);

}  // namespace smart_tests
