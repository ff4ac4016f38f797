#pragma once

// Notes when this machine recorded its builds and sessions, and which report files it recorded, so that a report left
// behind by an earlier run can be recognised by its age.
//
// Ages can be compared only on one clock. The notes are therefore small files, whose times come from the same clock as
// the reports'. They are only a safeguard, so a failure to write them is not an error.

#include <set>
#include <span>
#include <string>

#include "checkout/workspace.h"
#include "domain/build.h"
#include "domain/session.h"

namespace smart_tests {

class LocalTimes {
 public:
  explicit LocalTimes(const Workspace& workspace);

  // A build keeps its first time, unless its name has been given to other code.
  void note_build(const Build& build) const;
  void note_session(PublicId session) const;
  void note_reports(PublicId session, std::span<const std::string> files) const;

  // Whether the build was recorded with --timestamp, in which case the age of a report says nothing.
  [[nodiscard]] bool is_of_the_past(const std::string& build_name) const;
  [[nodiscard]] bool is_older_than_build(const std::string& file, const std::string& build_name) const;
  // Whether the file was recorded in another session, and has not been written since this one began.
  [[nodiscard]] bool is_left_from_another_session(const std::string& file, PublicId session);

 private:
  void write(const std::string& name, const std::string& content) const;

  std::string folder_;
  std::optional<std::set<std::string, std::less<>>> recorded_elsewhere_;
};

}  // namespace smart_tests
