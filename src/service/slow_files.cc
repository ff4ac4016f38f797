#include "service/slow_files.h"

#include <map>

#include "base/text.h"
#include "select/file_cuts.h"
#include "store/listings.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {
namespace {

constexpr std::int64_t k_sessions_searched = 250;
// The cases beyond these are the quickest, and stay in the part that takes all unknown ones.
constexpr std::size_t k_most_cases = 500;

// The latest time of each case of one file. A file that was cut has its cases in several sessions.
class CaseTimes {
 public:
  explicit CaseTimes(Micros expected) : expected_(expected) {}

  // Cases with one name cannot be told apart, so their times are added up.
  void add(const CaseResult& result, const Report& report) {
    auto& [source, time] = times_.try_emplace(full_name_of(result.path), report.digest, 0).first->second;
    if (source != report.digest) return;
    time += result.duration.value_or(0);
    total_ += result.duration.value_or(0);
    const auto part = std::ranges::find(report.origin.parts, result.path.file(), &FilePart::file);
    if (part == report.origin.parts.end()) is_whole_ |= report.origin.stopped_early.empty();
    if (part != report.origin.parts.end() && (parts_.empty() || parts_.back().numbers != part->numbers))
      parts_.push_back(*part);
  }

  // A run with a filter by name has few of the cases, and shows that only by their time.
  [[nodiscard]] bool is_whole() const { return (is_whole_ && 3 * total_ > expected_) || are_whole(parts_); }

  [[nodiscard]] std::vector<TimedCase> longest() const {
    std::vector<TimedCase> cases;
    cases.reserve(times_.size());
    for (const auto& [name, entry] : times_) cases.push_back({.name = name, .time = entry.second});
    std::ranges::stable_sort(cases, std::greater<>(), &TimedCase::time);
    cases.resize(std::min(cases.size(), k_most_cases));
    return cases;
  }

 private:
  std::map<std::string, std::pair<std::string, Micros>> times_;  // Each has the digest of the report that it is from.
  std::vector<FilePart> parts_;
  Micros expected_;
  Micros total_ = 0;
  bool is_whole_ = false;
};

}  // namespace

std::vector<SlowFile> slow_files_of(Store store, RowId suite, const Plan& plan) {
  std::map<std::string_view, CaseTimes> open;
  for (const Rank rank : slowest_files(plan)) open.try_emplace(plan.tests[rank].path.text(), plan.tests[rank].expected);
  if (open.empty()) return {};
  const Catalog catalog(store, suite);
  const auto only =
      catalog.numbers_where([&](std::string_view text) { return open.contains(before_first(text, "#")); });
  std::vector<SlowFile> files;
  const auto close = [&](const auto& entry) {
    files.push_back({.file = TestPath::from_canonical(entry.first).file(), .cases = entry.second.longest()});
    return true;
  };
  for (const auto& line : list_sessions(store, {.suite = plan.suite, .limit = k_sessions_searched})) {
    for (const auto& report :
         reports_of(store, session_with_id(store, line.id).value_or(0), catalog, Outputs::omit, &only)) {
      for (const auto& result : report.cases) {
        const auto file = open.find(result.path.prefix(1));
        if (file != open.end() && result.path.is_single_case() && result.status != Status::skipped)
          file->second.add(result, report);
      }
    }
    std::erase_if(open, [&](const auto& entry) { return entry.second.is_whole() && close(entry); });
    if (open.empty()) break;
  }
  std::ranges::for_each(open, close);
  std::ranges::sort(files, {}, &SlowFile::file);
  return files;
}

}  // namespace smart_tests
