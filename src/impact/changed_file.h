#pragma once

// Both versions of a changed file, and what was edited in it.

#include "impact/traced_code.h"

namespace smart_tests {

class ChangedFile {
 public:
  // Both versions must outlive this. A version that does not exist or cannot be read has no text.
  ChangedFile(const CodeFile& now, std::string_view before, bool is_new);

  [[nodiscard]] const std::string& path() const { return now_.path(); }
  [[nodiscard]] const Outline& outline() const { return now_.outline(); }
  [[nodiscard]] const Outline& old_outline() const { return old_outline_; }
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

}  // namespace smart_tests
