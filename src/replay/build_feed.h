#pragma once

// Groups a stream of session records into builds, so that a replay can play one build at a time.

#include <functional>
#include <vector>

#include "domain/granularity.h"
#include "domain/session_record.h"

namespace smart_tests {

// Consecutive sessions of the same build are taken to have run at the same time, and go to the player together.
class BuildFeed {
 public:
  using Player = std::function<void(std::vector<SessionRecord>&, const Granularity&)>;

  explicit BuildFeed(Player player) : player_(std::move(player)) {}

  void add(SessionRecord record);
  // Plays the last build.
  void finish();

 private:
  Player player_;
  Granularity granularity_;
  std::vector<SessionRecord> build_;
};

}  // namespace smart_tests
