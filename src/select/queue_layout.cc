#include "select/queue_layout.h"

#include <algorithm>
#include <unordered_map>

#include "select/file_cuts.h"

namespace smart_tests {
namespace {

// The likeliest failures go first until they have this share of the work. The rest goes by length, which lets the
// workers finish together.
constexpr Micros k_likely_percent = 15;

// The tests of one file, class or package, or one part of a file.
struct Unit {
  Ranks ranks;
  Micros time = 0;
  double chance = 0;
  std::optional<PlacedPart> part;
};

std::vector<Unit> units_of(const Plan& plan, std::span<const Rank> ranks, std::span<const Rank> leaders,
                           const std::map<Rank, FileCut>& cuts) {
  std::vector<Unit> units;
  std::unordered_map<std::string_view, std::size_t> numbers;
  PaidLoads paid(plan.loads);
  std::uint32_t cut_number = 0;
  for (const Rank rank : ranks) {
    const RankedTest& test = plan.tests[rank];
    if (const auto cut = cuts.find(rank); cut != cuts.end()) {
      const auto& pieces = cut->second.pieces;
      for (std::uint32_t number = 0; number < pieces.size(); ++number) {
        units.push_back({.ranks = {rank},
                         .time = pieces[number].time,
                         .chance = test.probability / static_cast<double>(pieces.size()),
                         .part = PlacedPart{.cut = cut_number, .number = number}});
      }
      ++cut_number;
      continue;
    }
    const auto [entry, is_new] = numbers.try_emplace(plan.tests[leaders[rank]].path.prefix(1), units.size());
    Unit& unit = is_new ? units.emplace_back() : units[entry->second];
    unit.ranks.push_back(rank);
    unit.time += test.expected + paid.pay(test.load);
    unit.chance += test.probability;
  }
  return units;
}

// Returns how many units go early. A unit that is half a worker's share must start at once, however unlikely it is.
std::size_t put_in_order(std::vector<Unit>& units, std::size_t workers) {
  Micros work = 0;
  for (const auto& unit : units) work += unit.time;
  const auto is_long = [&](const Unit& unit) {
    return unit.ranks.size() == 1 && 2 * unit.time * static_cast<Micros>(workers) > work;
  };
  std::ranges::stable_sort(units, std::greater<>(), &Unit::time);
  const auto others = std::ranges::stable_partition(units, is_long);
  std::ranges::stable_sort(others, std::greater<>(),
                           [](const Unit& unit) { return unit.chance / static_cast<double>(unit.time + 1); });
  auto end = others.begin();
  for (Micros spent = 0; end != others.end() && 100 * spent < k_likely_percent * work; ++end) spent += end->time;
  std::ranges::stable_sort(end, others.end(), std::greater<>(), &Unit::time);
  return end - units.begin();
}

void add_unit(const Plan& plan, std::span<const Rank> leaders, Unit& unit, PaidLoads& paid, QueueLayout& layout) {
  std::ranges::sort(unit.ranks, {}, [&](Rank rank) {
    return std::tie(plan.tests[leaders[rank]].load, plan.tests[leaders[rank]].path, plan.tests[rank].path);
  });
  if (unit.part) layout.parts.emplace_back(*unit.part).place = layout.size();
  const Micros load = paid.due(plan.tests[unit.ranks.front()].load);
  Micros rest = unit.time;
  Micros since_a_joint = 0;
  for (const Rank& rank : unit.ranks) {
    Joint joint = since_a_joint > 2 * load && rest > load ? Joint::in_a_file : Joint::costly;
    if (&rank == &unit.ranks.front()) {
      joint = Joint::between_files;
    } else if (leaders[rank] == leaders[layout.ranks.back()]) {
      joint = Joint::none;
    }
    const Micros time = unit.part ? unit.time : plan.tests[rank].expected + paid.pay(plan.tests[rank].load);
    since_a_joint = (joint == Joint::in_a_file ? load : since_a_joint) + time;
    rest -= time;
    layout.ranks.push_back(rank);
    layout.times.push_back(std::max<Micros>(1, time));
    layout.joints.push_back(joint);
  }
}

}  // namespace

QueueLayout lay_out_queue(const Plan& plan, std::span<const Rank> ranks, std::span<const Rank> leaders,
                          std::size_t expected_workers, const std::optional<std::vector<std::string>>& whole_files) {
  QueueLayout layout{.expected_workers = expected_workers, .floor = floor_of(plan, ranks, leaders, whole_files)};
  const auto cuts =
      whole_files ? cut_slow_files(plan, ranks, expected_workers, *whole_files) : std::map<Rank, FileCut>();
  for (const auto& [rank, cut] : cuts) layout.cuts.push_back(cut);
  auto units = units_of(plan, ranks, leaders, cuts);
  const std::size_t early = put_in_order(units, expected_workers);
  PaidLoads paid(plan.loads);
  for (std::size_t n = 0; n < units.size(); ++n) {
    add_unit(plan, leaders, units[n], paid, layout);
    if (n < early) layout.likely_end = layout.size();
  }
  return layout;
}

}  // namespace smart_tests
