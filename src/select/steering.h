#pragma once

#include "domain/criteria.h"
#include "domain/plan.h"
#include "domain/session.h"

namespace smart_tests {

// A change below the folder puts these tests first.
struct TestMapping {
  std::string repository;
  std::string folder;
  std::vector<TestPath> tests;

  bool operator==(const TestMapping&) const = default;
};

// What a user asks of a ranking before a goal cuts it.
struct Steering {
  Criteria criteria;
  std::vector<std::string> excluded_tags;
  bool skip_already_run = false;
  bool ignore_new = false;
  std::optional<double> drop_flaky_above;
  Micros failed_within = 0;  // Before the build. Such tests come first.
  std::vector<TestMapping> mappings;
  bool rotate = false;  // Favour tests that have not run for long.
  std::string spec;     // The goal spec that some of these came from.

  [[nodiscard]] std::string digest() const;
  bool operator==(const Steering&) const = default;
};

// Critical tests stay as they are. Every test that is moved or dropped says so in its reason.
Plan steer(Plan plan, const Steering& steering, const Session& session);

// Sets what the steps of a goal spec say. Throws Error, with the position.
void apply_goal_spec(std::string_view spec, Goal& goal, Steering& steering);

}  // namespace smart_tests
