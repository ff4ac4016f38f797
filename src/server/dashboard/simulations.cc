#include "server/dashboard/simulations.h"

#include <algorithm>

#include "base/error.h"
#include "predict/model.h"
#include "replay/advice.h"
#include "replay/build_feed.h"
#include "replay/replay.h"
#include "service/databases.h"
#include "service/store_service.h"

namespace smart_tests {

Simulations::Simulations(std::string database)
    : database_(std::move(database)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

Simulations::State Simulations::look(RowId workspace, const std::string& suite, const std::string& version,
                                     Rules rules) {
  std::unique_lock lock(mutex_);
  Entry& entry = states_[{workspace, suite}];
  const State& state = entry.state;
  std::string input = version + rules.digest();
  if (!state.replaying && (!state.last || entry.input != input)) {
    entry = {.state = {.last = state.last, .replaying = true}, .input = std::move(input), .rules = std::move(rules)};
    waiting_.emplace_back(workspace, suite);
    changed_.notify_all();
    changed_.wait_for(lock, std::chrono::milliseconds(150), [&] { return !state.replaying; });
  }
  // An error is shown once, and the next look tries again.
  if (!state.replaying && !state.last->error.empty()) entry.input.clear();
  return state;
}

void Simulations::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
    const Key key = std::move(waiting_.front());
    waiting_.pop_front();
    const Rules rules = states_[key].rules;
    lock.unlock();
    auto simulation = std::make_shared<Simulation>();
    try {
      *simulation = replay(key, rules, stop);
    } catch (const std::exception& error) {
      simulation->error = error.what();
    }
    lock.lock();
    states_[key].state = {.last = std::move(simulation)};
    changed_.notify_all();
  }
}

// This is the replay that `evaluate` runs, with extra confidence levels for the page to choose from.
Simulation Simulations::replay(const Key& key, const Rules& rules, const std::stop_token& stop) {
  constexpr std::array k_extra_confidences{0.55, 0.6, 0.65, 0.75, 0.85, 0.98};
  StoreService service(open_database(database_), key.first);
  const auto sessions = static_cast<double>(service.health.count_sessions(key.second));
  Replay replay({}, rules, Feedback::full, built_in_prior(), k_extra_confidences);
  BuildFeed feed(
      [&](std::vector<SessionRecord>& build, const Granularity& granularity) { replay.play(build, granularity); });
  double done = 0;
  service.admin.export_sessions({.suite = key.second, .details = false}, [&](SessionRecord record) {
    if (stop.stop_requested()) throw Error("the server is stopping");
    feed.add(std::move(record));
    const std::scoped_lock lock(mutex_);
    states_[key].state.done = ++done / sessions;
  });
  feed.finish();
  const Scorecard& card = replay.scorecard();
  Simulation simulation{.sessions = card.sessions,
                        .full_runs = card.full_runs,
                        .breaks = card.breaks,
                        .total_seconds = card.total_seconds,
                        .is_timed = card.is_timed,
                        .advice = advice(card, Feedback::full),
                        .goals = card.goals,
                        .time_to_catch = card.time_to_catch};
  std::ranges::sort(simulation.goals, {}, [](const GoalScore& score) { return score.goal.share; });
  return simulation;
}

}  // namespace smart_tests
