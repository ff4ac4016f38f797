#include "cli/output/evaluation_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/output/table.h"
#include "domain/test_patterns.h"
#include "replay/advice.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_misses_shown = 5;

std::string percent(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "-";
}

std::string caught_by(const Scorecard& card, const GoalScore& score) {
  return fmt::format("{} ({})", card.caught(score),
                     percent(static_cast<double>(card.caught(score)), static_cast<double>(card.breaks)));
}

std::string goals_table(const Scorecard& card) {
  auto scores = card.goals;
  std::ranges::stable_sort(scores, {},
                           [](const GoalScore& score) { return std::pair(score.goal.kind, score.goal.share); });
  TableRows rows{{"Goal", "Breaks", "Caught", "Missed", "Test time", "Untrained runs"}};
  for (const auto& score : scores) {
    rows.push_back({score.goal.describe(), std::to_string(card.breaks), caught_by(card, score),
                    std::to_string(score.misses.size()), percent(score.selected_seconds, card.total_seconds),
                    std::to_string(score.untrained_runs)});
  }
  return markdown_table(std::move(rows));
}

std::string curve_table(const Scorecard& card) {
  TableRows rows{{"Test time", "smart-tests", "Recent failures per second", "Quickest first", "Random"}};
  for (const double time : {0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9}) {
    auto& row = rows.emplace_back(1, format_percent(time));
    for (const auto& times : card.time_to_catch) {
      const auto shown = static_cast<double>(std::ranges::count_if(times, [&](double each) { return each <= time; }));
      const double share = shown / static_cast<double>(times.size());
      row.push_back(fmt::format("{:3.0f}% {}", 100 * share, std::string(std::lround(12 * share), '#')));
    }
  }
  return markdown_table(std::move(rows));
}

std::string misses_table(const GoalScore& score) {
  TableRows rows{{"Build", "Newly failing test"}};
  for (const auto& miss : std::span(score.misses).last(std::min(score.misses.size(), k_misses_shown)))
    rows.push_back({miss.build, runner_spelling(miss.test)});
  return markdown_table(std::move(rows));
}

}  // namespace

std::string evaluation_report(const Scorecard& card, Feedback feedback) {
  std::string text = fmt::format(
      "Replayed {}, with {}. A break is a full run with a new failure, and is caught if\na newly failing test was "
      "selected.\n\n",
      counted(card.sessions, "session"), counted(card.full_runs, "full run"));
  if (!card.is_timed) text += "This history has no durations, so every test counts as the same time.\n\n";
  text += goals_table(card);
  if (!card.time_to_catch.front().empty())
    text += "\nThe share of breaks that show within a share of the test time, by order:\n\n" + curve_table(card);
  if (const GoalScore& asked = card.goals.front(); !asked.misses.empty())
    text += fmt::format("\nThe latest misses of {}:\n\n{}", asked.goal.describe(), misses_table(asked));
  return text + "\n" + advice(card, feedback) + "\n";
}

}  // namespace smart_tests
