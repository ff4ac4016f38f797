#include "predict/refit.h"

#include <algorithm>

#include "base/sorted.h"
#include "predict/training.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_lessons_kept = 600;
constexpr std::uint32_t k_fewest_between_fits = 20;
constexpr std::uint32_t k_most_between_fits = 150;

}  // namespace

void remember_lesson(ProjectModel& model, Lesson lesson) {
  model.lessons.push_back(std::move(lesson));
  keep_last(model.lessons, k_lessons_kept);
  ++model.lessons_seen;
}

std::uint32_t next_fit_at(const ProjectModel& model) {
  const std::uint32_t last = model.lessons_at_last_fit;
  return last + std::clamp(last * 3 / 10, k_fewest_between_fits, k_most_between_fits);
}

bool is_fit_due(const ProjectModel& model) {
  // Lessons that turned out to be flakes have gone.
  return model.lessons_seen >= next_fit_at(model) && model.lessons.size() >= k_fewest_between_fits;
}

bool refit_if_due(ProjectModel& model, const Forest& prior) {
  if (!is_fit_due(model)) return false;
  const std::span<const Lesson> all(model.lessons);
  const std::size_t unseen = model.lessons_seen - model.lessons_at_last_fit;
  const auto latest = all.last(std::min(unseen, std::max<std::size_t>(5, all.size() * 15 / 100)));
  model.lessons_at_last_fit = model.lessons_seen;
  const Forest trial = train_on_top(prior, all.first(all.size() - latest.size()));
  if (loss_of(prior, trial, latest) > loss_of(prior, model.forest, latest)) {
    ++model.fits_rejected;
    return true;
  }
  model.forest = train_on_top(prior, all);
  model.lessons_used = static_cast<std::uint32_t>(all.size());
  ++model.fits_adopted;
  return true;
}

}  // namespace smart_tests
