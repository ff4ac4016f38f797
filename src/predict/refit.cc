#include "predict/refit.h"

#include <algorithm>

#include "base/sorted.h"
#include "predict/training.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_runs_kept = 600;
constexpr std::uint32_t k_fewest_between_fits = 20;
constexpr std::uint32_t k_most_between_fits = 150;

}  // namespace

void remember_training_run(ProjectModel& model, TrainingRun training_run) {
  model.training_runs.push_back(std::move(training_run));
  keep_last(model.training_runs, k_runs_kept);
  ++model.runs_seen;
}

// The first fit comes after the fewest runs. Each later one waits until the number of failing runs has grown by 30%.
std::uint32_t next_fit_at(const ProjectModel& model) {
  const std::uint32_t last = model.runs_at_last_fit;
  return last + std::clamp(last * 3 / 10, k_fewest_between_fits, k_most_between_fits);
}

bool is_fit_due(const ProjectModel& model) {
  // Fewer runs may be left than were seen, since a training run is dropped when its failures turn out to be flakes.
  return model.runs_seen >= next_fit_at(model) && model.training_runs.size() >= k_fewest_between_fits;
}

bool fit_to_another_prior(ProjectModel& model, const Forest& prior) {
  if (model.forest.trees.empty()) return false;
  model.forest = model.training_runs.empty() ? Forest() : train_on_top(prior, model.training_runs);
  return true;
}

bool refit_if_due(ProjectModel& model, const Forest& prior) {
  if (!is_fit_due(model)) return false;
  const std::span<const TrainingRun> all(model.training_runs);
  const std::size_t unseen = model.runs_seen - model.runs_at_last_fit;
  const auto latest = all.last(std::min(unseen, std::max<std::size_t>(5, all.size() * 15 / 100)));
  model.runs_at_last_fit = model.runs_seen;
  const Forest trial = train_on_top(prior, all.first(all.size() - latest.size()));
  if (loss_of(prior, trial, latest) > loss_of(prior, model.forest, latest)) {
    ++model.fits_rejected;
    return true;
  }
  model.forest = train_on_top(prior, all);
  model.runs_used = static_cast<std::uint32_t>(all.size());
  ++model.fits_adopted;
  return true;
}

}  // namespace smart_tests
