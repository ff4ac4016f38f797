#pragma once

// Applies a user's options to a ranking before a goal cuts it. They move some tests to the front and leave others out.

#include "base/describe.h"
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
DESCRIBE_FIELDS(TestMapping, repository, folder, tests);

// What a user asks of a ranking before a goal cuts it.
struct Steering {
  Criteria criteria;
  std::vector<std::string> excluded_tags;
  bool skip_already_run = false;
  bool ignore_new = false;
  std::optional<double> drop_flaky_above;
  Micros failed_within = 0;  // Tests that failed within this time before the build come first.
  std::vector<TestMapping> mappings;
  bool rotate = false;  // Favour tests that have not run for long.
  std::string spec;     // The text of the goal spec, if one set some of these fields.

  [[nodiscard]] std::string digest() const;
  bool operator==(const Steering&) const = default;
};
DESCRIBE_FIELDS(Steering, criteria, excluded_tags, skip_already_run, ignore_new, drop_flaky_above, failed_within,
                mappings, rotate, spec);

// Critical tests stay as they are. Every test that is moved or dropped says so in its reason.
Plan steer(Plan plan, const Steering& steering, const Session& session);

// Parses a goal spec and applies its steps to `goal` and `steering`. Throws Error with the position of a mistake.
void apply_goal_spec(std::string_view spec, Goal& goal, Steering& steering);

}  // namespace smart_tests
