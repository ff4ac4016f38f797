#include "verdict/attendance.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Says for each test whether it has a result. Results that belong to none of the tests are added to `strays`.
std::vector<bool> find_present(std::span<const TestPath* const> tests, std::span<const Report* const> reports,
                               bool skips_count, std::vector<const CaseResult*>& strays) {
  PathIndex index;
  for (std::uint32_t n = 0; n < tests.size(); ++n) index.add(*tests[n], n);
  std::vector<bool> present(tests.size());
  for (const Report* report : reports) {
    for (const auto& result : report->cases) {
      if (result.status == Status::skipped && !skips_count) continue;
      bool placed = false;
      index.for_each_holder(result.path, [&](std::uint32_t n) { present[n] = placed = true; });
      if (!placed) strays.push_back(&result);
    }
  }
  // A job that asked for tests twice may have been handed one twice.
  for (std::size_t n = 0; n < tests.size(); ++n) present[n] = present[index.find(*tests[n]).value_or(n)];
  return present;
}

bool lies_in(const TestPath& test, const std::set<std::string_view>& holders) {
  for (std::size_t depth = 1; depth < test.depth() && !holders.empty(); ++depth) {
    if (holders.contains(test.prefix(depth))) return true;
  }
  return false;
}

}  // namespace

bool must_have_a_result(const Subset& subset, Rank rank) {
  const RankedTest& test = subset.plan->tests[rank];
  return subset.listed_by_runner || (test.has_results && !is_support_file(test.path.file())) ||
         test.path.is_single_case();
}

std::vector<std::size_t> absent_among(std::span<const TestPath* const> tests, std::span<const Report* const> reports,
                                      const std::function<PathIndex()>& listed, bool skips_count) {
  if (tests.empty()) return {};
  std::vector<const CaseResult*> strays;
  const std::vector<bool> present = find_present(tests, reports, skips_count, strays);
  if (std::ranges::find(present, false) == present.end()) return {};

  PathIndex known = strays.empty() ? PathIndex() : listed();
  std::set<std::string_view> skipped_whole;
  std::map<std::string, std::size_t> stand_ins;
  for (const CaseResult* stray : strays) {
    const TestPath& path = stray->path;
    if (!path.is_single_case() && stray->status == Status::skipped) skipped_whole.insert(path.text());
    if (path.is_single_case() && known.add(path)) ++stand_ins[path.stable_part()];
  }
  std::vector<std::size_t> absent;
  for (std::size_t n = 0; n < tests.size(); ++n) {
    if (present[n] || lies_in(*tests[n], skipped_whole)) continue;
    const auto stand_in = stand_ins.empty() ? stand_ins.end() : stand_ins.find(tests[n]->stable_part());
    if (stand_in == stand_ins.end() || stand_in->second == 0) {
      absent.push_back(n);
    } else {
      --stand_in->second;
    }
  }
  return absent;
}

}  // namespace smart_tests
