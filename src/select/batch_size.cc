#include "select/batch_size.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace smart_tests {
namespace {

// A batch is this share of what its worker should get of the rest. A worker whose speed is not known may be half as
// fast as the others, and must still finish its first batch in time.
constexpr double k_first_share = 0.45;
constexpr double k_later_share = 0.7;
// A worker with no more than this many starts' worth of work before it takes all of that.
constexpr double k_starts_in_a_last_batch = 5;
// Far more workers may come than are expected. So a batch takes no longer than the most of these, or than half of the
// time that the queue has run.
constexpr Micros k_longest_early_batch = 20 * k_second;
constexpr Micros k_starts_in_an_early_batch = 30;
constexpr Micros k_most_time_for_suspects = 30 * k_second;
constexpr Micros k_most_suspect_batches = 64;

// How many seconds of expected work each worker does in a second. That includes what its runner does side by side.
class Speeds {
 public:
  explicit Speeds(const QueueState& state) {
    double work = 0;
    double time = 0;
    double known = 0;
    for (const auto& worker : state.workers) {
      work += seconds_of(worker.work);
      time += seconds_of(worker.time);
      known += worker.time > 0 ? 1 : 0;
    }
    if (time == 0) return;
    usual_ = work / time;
    // One test that was quicker or slower than expected must not make its worker seem so.
    doubt_ = time / known / 4;
  }

  [[nodiscard]] double of(const QueueWorker& worker) const {
    return (seconds_of(worker.work) + (usual_ * doubt_)) / (seconds_of(worker.time) + doubt_);
  }

 private:
  double usual_ = 1;
  double doubt_ = 1;
};

// The work that this worker would do, if all were to finish together.
double fair_share(const QueueLayout& layout, const QueueState& state, const Speeds& speeds, const QueueWorker& worker) {
  const double rest = seconds_of(layout.time_of({{.first = state.next, .end = layout.size()}}));
  double together = 0;
  for (const auto& each : state.workers) together += each.state <= WorkerState::waiting ? speeds.of(each) : 0;
  // Workers start late, so the usual number is still expected until half of the tests are handed out.
  if (state.workers.size() < layout.expected_workers && 2 * rest > seconds_of(layout.time_of({{.end = layout.size()}})))
    together += static_cast<double>(layout.expected_workers - state.workers.size()) * speeds.of({});
  double unfinished = 0;
  for (const auto& batch : state.batches) {
    if (batch.state != BatchState::leased) continue;
    const double done = seconds_of(state.clock - batch.taken_at) * speeds.of(state.workers[batch.worker]);
    // No other worker can help with a long batch, so it counts for no more than the rest does for each.
    unfinished += std::clamp(seconds_of(layout.time_of(batch.places)) - done, 0.0, rest * speeds.of({}) / together);
  }
  return (rest + unfinished) * speeds.of(worker) / together;
}

}  // namespace

Place end_of_next_batch(const QueueLayout& layout, const QueueState& state, const QueueWorker& worker, Micros start) {
  const Speeds speeds(state);
  const double share = fair_share(layout, state, speeds, worker);
  const double least = k_starts_in_a_last_batch * seconds_of(start) * speeds.of(worker);
  const Micros longest = std::max({k_longest_early_batch, k_starts_in_an_early_batch * start, state.clock / 2});
  const double wanted =
      std::min(seconds_of(longest) * speeds.of(worker),
               std::max(share * (worker.time > 0 ? k_later_share : k_first_share), std::min(share, least)));
  // The likeliest failures are spread over all workers, so that they show early.
  const double likely =
      seconds_of(layout.time_of({{.first = std::min(state.next, layout.likely_end), .end = layout.likely_end}}));
  const double each_likely = seconds_of(layout.time_of({{.end = layout.likely_end}})) /
                             static_cast<double>(std::max(layout.expected_workers, state.workers.size()));
  const double limit = likely > each_likely ? std::min(wanted, std::max(each_likely, 4 * least)) : wanted;

  Place best = layout.size();
  double least_error = HUGE_VAL;
  double time = 0;
  for (Place end = state.next + 1; end <= layout.size(); ++end) {
    time += seconds_of(layout.times[end - 1]);
    const Joint joint = end == layout.size() ? Joint::between_files : layout.joints[end];
    if (joint < Joint::in_a_file) continue;
    const double error = std::abs(time - limit) + (joint == Joint::in_a_file ? limit / 5 : 0);
    if (error < least_error) std::tie(best, least_error) = std::pair(end, error);
    if (time - limit > least_error) break;
  }
  return best;
}

std::vector<Places> suspects_among(const QueueLayout& layout, const Places& places) {
  const auto list = list_of(places);
  const Micros affordable =
      std::max(k_most_time_for_suspects, layout.time_of(places)) / std::max<Micros>(1, layout.floor.start);
  const auto count = static_cast<std::size_t>(std::clamp<Micros>(affordable, 2, k_most_suspect_batches));
  const std::size_t size = (list.size() + count - 1) / count;
  std::vector<Places> pieces;
  std::vector<Place> piece;
  for (const Place place : list) {
    if (piece.size() >= size && layout.joints[place] != Joint::none)
      pieces.push_back(ranges_of(std::exchange(piece, {})));
    piece.push_back(place);
  }
  pieces.push_back(ranges_of(std::move(piece)));
  return pieces;
}

bool is_indivisible(const QueueLayout& layout, const Places& places) {
  const auto list = list_of(places);
  return std::ranges::all_of(std::span(list).subspan(1),
                             [&](Place place) { return layout.joints[place] == Joint::none; });
}

Places with_whole_groups(const QueueLayout& layout, const Places& places) {
  Places wider = places;
  for (auto& [first, end] : wider) {
    while (layout.joints[first] == Joint::none) --first;
    while (end < layout.size() && layout.joints[end] == Joint::none) ++end;
  }
  return ranges_of(list_of(wider));
}

}  // namespace smart_tests
