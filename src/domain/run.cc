#include "domain/run.h"

#include <algorithm>

#include "base/digest.h"

namespace smart_tests {

const TestOutcome* Run::find(std::string_view path_text) const {
  const auto number =
      index.find(stable_hash(path_text), [&](std::uint32_t each) { return tests[each].path.text() == path_text; });
  return number ? &tests[*number] : nullptr;
}

std::vector<const TestOutcome*> Run::find_all(std::span<const TestPath> sorted) const {
  std::vector<const TestOutcome*> found;
  found.reserve(sorted.size());
  auto next = tests.begin();
  for (const auto& path : sorted) {
    next = std::find_if(next, tests.end(), [&](const TestOutcome& test) { return test.path >= path; });
    found.push_back(next != tests.end() && next->path == path ? &*next : nullptr);
  }
  return found;
}

}  // namespace smart_tests
