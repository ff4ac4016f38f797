#include "impact/drift.h"

#include <algorithm>

#include "base/sorted.h"

namespace smart_tests {
namespace {

// The traces are outdated once more than this many functions, and more than a third of them, are edited or gone.
constexpr std::size_t k_few_functions = 200;

std::vector<const TracedFunction*> drifted_functions(const TracedFile& file, const Outline& outline) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> now;
  for (BlockId block = 1; block < outline.blocks().size(); ++block) {
    if (file.function(outline[block].key) != nullptr) now.emplace_back(outline[block].key, outline.digest(block));
  }
  sort_unique(now);
  std::vector<const TracedFunction*> drifted;
  for (const auto& function : file.functions) {
    if (function.key != 0 && !sorted_contains(now, std::pair(function.key, function.digest)))
      drifted.push_back(&function);
  }
  return drifted;
}

}  // namespace

bool are_outdated(const TracedCode& code) {
  std::size_t functions = 0;
  std::size_t most_drifted = 0;
  std::vector<std::pair<const TracedFile*, const CodeFile*>> edited;
  for (const auto& traced : code.traces().files) {
    const auto file = code.files().find(traced.path);
    functions += traced.functions.size();
    if (file != code.files().end() && !code.has_drifted(file->second)) continue;
    most_drifted += traced.functions.size();
    if (file != code.files().end() && traced.is_code) edited.emplace_back(&traced, &file->second);
  }
  // Files are outlined only for as long as the answer is open.
  const std::size_t limit = std::max(k_few_functions, functions / 3);
  for (const auto& [traced, file] : edited) {
    if (most_drifted > limit)
      most_drifted -= traced->functions.size() - drifted_functions(*traced, file->outline()).size();
  }
  return most_drifted > limit;
}

TestSet stale_tests(const TracedCode& code, std::span<const std::string> changed) {
  TestSet stale = code.no_tests();
  for (const auto& [path, file] : code.files()) {
    const TracedFile* traced = code.traces().file(path);
    if (traced == nullptr || !code.has_drifted(file) || sorted_contains(changed, path)) continue;
    if (!traced->is_code) TracedCode::add(traced->read_by.tests, stale);
    if (!traced->is_code || !code.is_test_code(path)) continue;
    if (code.traces().is_isolated) stale |= code.tests_in(path);
    for (const TracedFunction* function : drifted_functions(*traced, file.outline()))
      TracedCode::add(function->executed_by.tests, stale);
  }
  return stale;
}

}  // namespace smart_tests
