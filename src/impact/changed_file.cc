#include "impact/changed_file.h"

namespace smart_tests {

ChangedFile::ChangedFile(const CodeFile& now, std::string_view before, bool is_new)
    : now_(now),
      before_(before),
      old_outline_(now.path(), language_of(now.path()) == Language::unknown ? "" : before),
      is_new_(is_new) {
  if (language_of(now.path()) == Language::unknown || now.text().empty() || (before.empty() && !is_new)) return;
  is_compared_ = old_outline_.is_understood() && outline().is_understood();
  if (is_compared_) edits_ = edits_between(old_outline_, outline());
}

}  // namespace smart_tests
