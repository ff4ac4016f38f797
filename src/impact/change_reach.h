#pragma once

// Places a whole change in the traces: which tests it cannot affect, and how strongly it bears on the others.

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "domain/change.h"
#include "impact/traced_code.h"

namespace smart_tests {

// A changed file, with what was edited in it.
class ChangedFile {
 public:
  // Both versions must outlive this. A version that does not exist or cannot be read has no text.
  ChangedFile(const CodeFile& now, std::string_view before, bool is_deleted);

  [[nodiscard]] const std::string& path() const { return now_.path(); }
  [[nodiscard]] const Outline& outline() const { return now_.outline(); }
  [[nodiscard]] std::string_view before() const { return before_; }
  [[nodiscard]] std::string_view after() const { return now_.text(); }
  [[nodiscard]] bool is_new() const { return is_new_; }
  // Whether `edits` can be trusted. If not, anything in the file may have changed.
  [[nodiscard]] bool is_compared() const { return is_compared_; }
  [[nodiscard]] const std::vector<Edit>& edits() const { return edits_; }

 private:
  const CodeFile& now_;
  std::string_view before_;
  Outline old_outline_;
  bool is_new_;
  bool is_compared_ = false;
  std::vector<Edit> edits_;
};

// Whether so much has changed since the traces were made that they no longer say what the tests execute.
bool are_outdated(const TracedCode& code);

// `evidence` has a row for each of the sorted candidates, and gets what the traces say. The result has no `traces` yet.
Impact impact_of(TracedCode& code, const std::deque<ChangedFile>& files, const Change& change,
                 std::span<TestEvidence> evidence);

}  // namespace smart_tests
