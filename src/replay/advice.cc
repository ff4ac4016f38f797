#include "replay/advice.h"

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

std::string advice(const Scorecard& card, Feedback feedback) {
  if (const GoalScore* best = card.recommendation()) {
    const std::string option = "--confidence " + format_percent(best->goal.share);
    return fmt::format(
        "Recommended: `{}`. It would have saved {:.1f}% of the {}, and missed {} of {}.{}", option,
        100 * (card.total_seconds - best->selected_seconds) / card.total_seconds, card.is_timed ? "test time" : "tests",
        best->misses.size(), counted(card.breaks, "break"),
        feedback == Feedback::selected
            ? ""
            : fmt::format(
                  "\nThat holds if full runs keep coming. If subsets replace them, see `{} --feedback selected`.",
                  option));
  }
  if (feedback == Feedback::selected) return "No recommendation: `--feedback full` compares several goals.";
  if (card.breaks < k_fewest_breaks_to_judge) {
    return fmt::format(
        "Recommended: keep recording full runs, since {} cannot show what a goal would miss.\n"
        "Until then, `--target 20%` gives quick feedback ahead of the full run.",
        counted(card.breaks, "break"));
  }
  return "Recommended: `--target 100%`, which runs the likeliest failures first. No confidence both held and saved "
         "much.";
}

}  // namespace smart_tests
