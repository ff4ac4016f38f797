#include "select/balance.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace smart_tests {
namespace {

// The items of one file or package, which lie side by side in `Balancer::order_`.
struct Group {
  Micros time = 0;  // With its loads.
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

class Balancer {
 public:
  Balancer(std::span<const BinItem> items, std::span<const SharedLoad> loads, std::size_t bins)
      : items_(items), loads_(loads), bins_(bins), order_(items.size()), placed_(items.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    if (!loads.empty()) std::ranges::stable_sort(order_, {}, [&](std::uint32_t n) { return place_in_order(n); });
    for (std::size_t bin = 0; bin < bins; ++bin) lightest_.emplace(0, bin);
  }

  std::vector<std::size_t> place_all() {
    auto groups = groups_of_items();
    Micros total = 0;
    for (const Group& group : groups) total += group.time;
    std::ranges::stable_sort(groups, std::greater<>(), &Group::time);
    for (const Group& group : groups) {
      // Files with no tests stay in the first bin. In a bin of their own, the runner would fail for finding no tests.
      if (group.time > 0) place(std::span(order_).subspan(group.first, group.count), total);
    }
    fill_empty_bins();
    return std::move(placed_);
  }

 private:
  [[nodiscard]] LoadNumber outermost(std::uint32_t item) const {
    LoadNumber load = items_[item].load;
    while (load != 0 && loads_[load - 1].outer != 0) load = loads_[load - 1].outer;
    return load;
  }

  // By file, then by class, and then the longest first.
  [[nodiscard]] std::tuple<LoadNumber, LoadNumber, Micros> place_in_order(std::uint32_t item) const {
    return {outermost(item), items_[item].load, -items_[item].time};
  }

  // The time of the loads that `load` needs and `previous` does not. A class's items are adjacent, so that is all that
  // an item adds to the one before it.
  [[nodiscard]] Micros due_after(LoadNumber previous, LoadNumber load) const {
    Micros time = 0;
    while (load != 0 && load != previous) {
      if (previous > load) {
        previous = loads_[previous - 1].outer;
      } else {
        time += loads_[load - 1].time;
        load = loads_[load - 1].outer;
      }
    }
    return time;
  }

  [[nodiscard]] std::vector<Group> groups_of_items() const {
    std::vector<Group> groups;
    LoadNumber previous = 0;
    for (std::uint32_t at = 0; at < order_.size(); ++at) {
      const LoadNumber file = outermost(order_[at]);
      if (at == 0 || file == 0 || file != outermost(order_[at - 1])) groups.push_back({.first = at});
      const BinItem& item = items_[order_[at]];
      groups.back().time += item.time + due_after(previous, item.load);
      ++groups.back().count;
      previous = item.load;
    }
    return groups;
  }

  // `total` is the time of all bins together, and grows by each load that is paid again.
  void place(std::span<const std::uint32_t> group, Micros& total) {
    Micros rest = 0;
    for (const std::uint32_t n : group) rest += items_[n].time;
    for (std::size_t at = 0; at < group.size();) {
      auto [time, bin] = lightest_.top();
      lightest_.pop();
      for (LoadNumber previous = 0; at < group.size(); ++at) {
        const BinItem& item = items_[group[at]];
        const Micros cost = item.time + due_after(previous, item.load);
        const Micros again = due_after(0, item.load) + item.time - cost;
        const bool overfills = time + (cost / 2) > (total + again) / static_cast<Micros>(bins_);
        if (previous != 0 && overfills && rest > again && !lightest_.empty() && lightest_.top().first + again < time) {
          total += again;
          break;
        }
        placed_[group[at]] = bin;
        time += cost;
        rest -= item.time;
        previous = item.load;
      }
      lightest_.emplace(time, bin);
    }
  }

  // A runner that is given no tests may run all of them, so an empty bin takes the item that is cheapest to move.
  void fill_empty_bins() {
    std::vector<std::size_t> counts(bins_);
    for (std::size_t n = 0; n < items_.size(); ++n) counts[placed_[n]] += items_[n].time > 0 ? 1 : 0;
    auto empty = std::ranges::find(counts, 0);
    if (empty == counts.end()) return;
    std::ranges::stable_sort(order_, {}, [&](std::uint32_t n) { return due_after(0, items_[n].load); });
    for (const std::uint32_t n : order_) {
      if (empty == counts.end() || items_[n].time == 0 || counts[placed_[n]] < 2) continue;
      --counts[placed_[n]];
      placed_[n] = empty - counts.begin();
      empty = std::find(empty + 1, counts.end(), 0);
    }
  }

  using Filled = std::pair<Micros, std::size_t>;  // A bin's time, and the bin.
  std::span<const BinItem> items_;
  std::span<const SharedLoad> loads_;
  std::size_t bins_;
  std::vector<std::uint32_t> order_;
  std::vector<std::size_t> placed_;
  std::priority_queue<Filled, std::vector<Filled>, std::greater<>> lightest_;
};

}  // namespace

std::vector<std::size_t> balance(std::span<const BinItem> items, std::span<const SharedLoad> loads, std::size_t bins) {
  return Balancer(items, loads, bins).place_all();
}

}  // namespace smart_tests
