#include "select/file_cuts.h"

#include <algorithm>
#include <cmath>

#include "base/sorted.h"
#include "domain/runner_names.h"
#include "select/balance.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_slow_files = 16;
// A part must be worth the time to load its file once more, and at least this.
constexpr Micros k_least_part = k_second / 2;

// The times of a file's cases, scaled down if they ran side by side. The rest of the file's time is its load.
struct FileTimes {
  FileTimes(const SlowFile& slow, Micros expected) {
    for (const auto& each : slow.cases) of_cases += each.time;
    const double scale = of_cases > expected ? seconds_of(expected) / seconds_of(of_cases) : 1;
    for (const auto& each : slow.cases)
      cases.push_back({.time = std::max<Micros>(1, std::llround(scale * static_cast<double>(each.time)))});
    of_cases = std::min(of_cases, expected);
    load = expected - of_cases;
  }

  [[nodiscard]] std::size_t most_parts() const {
    return std::min(cases.size(), static_cast<std::size_t>(of_cases / std::max(load, k_least_part)));
  }

  std::vector<BinItem> cases;
  Micros of_cases = 0;
  Micros load = 0;
};

FileCut cut_into(std::size_t count, const SlowFile& slow, const FileTimes& times) {
  FileCut cut{.file = slow.file, .pieces = std::vector<CutPiece>(count, {.time = times.load})};
  const auto numbers = balance(times.cases, {}, count);
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    cut.pieces[numbers[n]].time += times.cases[n].time;
    if (numbers[n] != 0) cut.pieces[numbers[n]].names.push_back(slow.cases[n].name);
  }
  return cut;
}

const SlowFile* cases_of(const Plan& plan, const RankedTest& test) {
  if (test.expected < 2 * k_least_part || test.path.depth() != 1) return nullptr;
  const auto found = std::ranges::find(plan.slow_files, test.path.file(), &SlowFile::file);
  return found == plan.slow_files.end() ? nullptr : &*found;
}

}  // namespace

Ranks slowest_files(const Plan& plan) {
  Ranks ranks = plan.all();
  std::erase_if(ranks, [&](Rank rank) {
    const RankedTest& test = plan.tests[rank];
    return !test.has_results || test.expected < 2 * k_least_part || test.path.depth() != 1 || test.path.file().empty();
  });
  std::ranges::stable_sort(ranks, std::greater<>(), [&](Rank rank) { return plan.tests[rank].expected; });
  ranks.resize(std::min(ranks.size(), k_most_slow_files));
  return ranks;
}

std::map<Rank, FileCut> cut_slow_files(const Plan& plan, std::span<const Rank> ranks, std::size_t workers,
                                       std::span<const std::string> whole_files) {
  std::map<Rank, FileCut> cuts;
  const Micros share = std::max<Micros>(1, plan.expected_time(ranks) / static_cast<Micros>(workers));
  for (const Rank rank : ranks) {
    const RankedTest& test = plan.tests[rank];
    const SlowFile* slow = test.expected > share ? cases_of(plan, test) : nullptr;
    if (slow == nullptr || sorted_contains(whole_files, slow->file)) continue;
    const FileTimes times(*slow, test.expected);
    // Parts of half a share leave room to even the workers out.
    const auto count = std::min(times.most_parts(), static_cast<std::size_t>(1 + (2 * test.expected / share)));
    if (count > 1) cuts[rank] = cut_into(count, *slow, times);
  }
  return cuts;
}

TimeFloor floor_of(const Plan& plan, std::span<const Rank> ranks, std::span<const Rank> leaders,
                   const std::optional<std::vector<std::string>>& whole_files) {
  if (!plan.has_history || ranks.empty()) return {};
  std::vector<Micros> times(plan.tests.size());
  for (const Rank rank : ranks) times[leaders[rank]] += plan.tests[rank].expected;
  const auto is_whole = [&](Rank rank) {
    return whole_files && sorted_contains(*whole_files, plan.tests[rank].path.file());
  };
  for (const Rank rank : whole_files ? ranks : std::span<const Rank>()) {
    const RankedTest& test = plan.tests[rank];
    const SlowFile* slow = times[rank] == test.expected ? cases_of(plan, test) : nullptr;
    if (slow == nullptr || is_whole(rank)) continue;
    const FileTimes own(*slow, test.expected);
    if (own.most_parts() > 1)
      times[rank] = std::ranges::max(cut_into(own.most_parts(), *slow, own).pieces, {}, &CutPiece::time).time;
  }
  const auto longest = static_cast<Rank>(std::ranges::max_element(times) - times.begin());
  const RankedTest& test = plan.tests[longest];
  std::string name = runner_spelling(test.path);
  if (times[longest] < test.expected) name = "the longest part of " + name;
  if (times[longest] > test.expected) name += " with the tests that must stay with it";
  if (times[longest] == test.expected && is_whole(longest)) name += " (it asks to run in order)";
  return {.work = std::llround(static_cast<double>(plan.expected_time(ranks)) / plan.speed.parallelism),
          .start = plan.speed.start,
          .longest = times[longest],
          .name = std::move(name)};
}

}  // namespace smart_tests
