#pragma once

// When this machine recorded its builds and sessions, and which files it recorded. A report that an earlier run left
// behind is told by its age, and only times from one clock can prove that. So they are kept as small files, whose times
// come from the same clock as the reports'. They are only evidence, so failing to write them is no error.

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

  // It was recorded with a time of its own, so that the age of a file says nothing.
  [[nodiscard]] bool is_of_the_past(const std::string& build_name) const;
  [[nodiscard]] bool is_older_than_build(const std::string& file, const std::string& build_name) const;
  // The file was recorded in another session, and was not written since this one began.
  [[nodiscard]] bool is_left_from_another_session(const std::string& file, PublicId session);

 private:
  void write(const std::string& name, const std::string& content) const;

  std::string folder_;
  std::optional<std::set<std::string, std::less<>>> recorded_elsewhere_;
};

}  // namespace smart_tests
