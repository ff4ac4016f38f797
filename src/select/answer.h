#pragma once

// The answer to a request for tests. It holds the tests that the runner is handed, and as much of the plan as the
// caller needs.

#include <optional>
#include <string>
#include <vector>

#include "domain/queue.h"
#include "select/bins.h"

namespace smart_tests {

// Which of a plan's tests an answer should hold. A worker with one bin of many has no use for the others.
enum class AnswerDetail : std::uint8_t { whole_plan, handed_and_rest, handed, no_tests };

struct TestTotals {
  std::size_t tests = 0;
  std::size_t new_tests = 0;
  Micros expected = 0;  // Their work, loads included.
  Micros elapsed = 0;   // What that is expected to take on the clock.
};
DESCRIBE_FIELDS(TestTotals, tests, new_tests, expected, elapsed);

struct PlanTotals {
  TestTotals selected;
  TestTotals all;
};
DESCRIBE_FIELDS(PlanTotals, selected, all);

struct SubsetAnswer {
  Subset subset;
  Ranks rest;                   // The tests that were not selected. With a bin, only that bin's part of them.
  std::vector<FilePart> parts;  // Those of the handed files of which the worker takes only some cases.
  std::optional<QueueTicket> ticket;
  std::vector<std::string> notes;
  std::optional<PlanTotals> before_trimming;  // Set if the subset's plan has been trimmed to the wanted tests.

  [[nodiscard]] PlanTotals totals() const;
  // Those of the handed tests, with only this worker's parts of files.
  [[nodiscard]] TestTotals own_totals() const;
};
DESCRIBE_FIELDS(SubsetAnswer, subset, rest, parts, ticket, notes, before_trimming);

// Fills in what the runner is handed, from the subset's plan, policy and selection.
SubsetAnswer hand_out(Subset subset, const std::optional<Split>& split);

// How much less the `parts` are expected to take than their whole files.
Micros time_left_to_others(const Plan& plan, std::span<const FilePart> parts);

TestTotals totals_of(const Plan& plan, std::span<const Rank> ranks);

// Gives the answer a plan of just the wanted tests, in their order, with only what a worker needs to know of them.
SubsetAnswer trimmed(SubsetAnswer answer, AnswerDetail wanted);

// Adds the worker's other candidates to a trimmed plan, so that it shows again which tests were left out.
void add_other_candidates(SubsetAnswer& answer, std::span<const TestPath> candidates);

}  // namespace smart_tests
