#pragma once

#include <functional>
#include <vector>

#include "domain/altitude.h"
#include "domain/session_record.h"

namespace smart_tests {

// Gathers sessions into builds. Consecutive sessions of one build ran at the same time.
class BuildFeed {
 public:
  using Player = std::function<void(std::vector<SessionRecord>&, const Altitude&)>;

  explicit BuildFeed(Player player) : player_(std::move(player)) {}

  void add(SessionRecord record);
  // Plays the last build.
  void finish();

 private:
  Player player_;
  Altitude altitude_;
  std::vector<SessionRecord> build_;
};

}  // namespace smart_tests
