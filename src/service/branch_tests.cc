#include "service/branch_tests.h"

#include <set>

#include "base/sorted.h"
#include "predict/run_scope.h"
#include "service/remarks.h"
#include "service/suite_history.h"
#include "service/suite_log.h"
#include "store/builds.h"
#include "store/source_maps.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_runs = 100;

// Adds the tests of each flavor's last full run on a branch, and of its runs since. Returns whether it had a full run.
bool add_tests(Store store, const SuiteLog& log, const std::string& branch, std::set<TestNumber>& tests) {
  std::set<std::string> covered;
  std::size_t runs = 0;
  log.walk({.line = branch}, [&](const LoggedRun& run) {
    // A trigger that names only a commit counts for the default branch, wherever that commit is.
    const bool is_doubtful = !run.summary.full && load_build(store, run.build).name.starts_with(k_trigger_build);
    if (!covered.contains(run.flavor) && !is_doubtful) tests.insert(run.results.tests.begin(), run.results.tests.end());
    if (run.summary.full) covered.insert(run.flavor);
    return ++runs < k_most_runs || covered.empty();
  });
  return !covered.empty();
}

// The stored map is of another branch only until the default branch has run.
std::string default_branch_of(Store store, RowId suite) {
  if (const auto head = source_map_head(store, suite)) return head->branch;
  for (const char* name : k_usual_default_branches) {
    if (!latest_builds(store, 1, name).empty()) return name;
  }
  return "";
}

}  // namespace

std::vector<TestPath> tests_of_branch(Store store, const std::string& suite, const std::string& branch) {
  const RowId id = find_suite(store, suite).value_or(0);
  // This also brings the log of runs up to date.
  const History history = SuiteHistory(store, id).latest();
  auto log = SuiteLog::open(store, suite);
  const std::string main = default_branch_of(store, id);
  std::set<TestNumber> numbers;
  const bool has_full_run =
      log && ((!branch.empty() && add_tests(store, *log, branch, numbers)) || add_tests(store, *log, main, numbers));
  // Subsets show only a part of the suite, so without a full run every test that is known may be there.
  std::vector<TestPath> tests = has_full_run ? std::vector<TestPath>() : known_tests(history, main, std::nullopt);
  if (!log) return tests;
  tests.reserve(tests.size() + numbers.size());
  for (const TestNumber number : numbers) tests.push_back(log->catalog().path(number));
  sort_unique(tests);
  return tests;
}

}  // namespace smart_tests
