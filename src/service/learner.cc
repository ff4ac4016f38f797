#include "service/learner.h"

#include <algorithm>
#include <exception>

#include "service/quarantining.h"
#include "service/suite_history.h"
#include "store/postgres_database.h"
#include "store/workspaces.h"

namespace smart_tests {
namespace {

Learned learn_a_step_of(StoreService& service, const std::string& suite) {
  const auto history_in = [&](Store store) { return SuiteHistory(store, find_suite(store, suite).value_or(0)); };
  if (!service.in(Access::read, [&](Store store) { return history_in(store).is_behind(); })) return Learned::nothing;
  LearningStep step = service.in(Access::write, [&](Store store) {
    LearningStep taken = history_in(store).learn_more();
    if (!history_in(store).is_behind()) apply_quarantine_rule(store, suite);
    return taken;
  });
  if (step.due_fit) {
    // A fit may take seconds, so it is made while no lock is held.
    const std::string fitted = with_new_trees(*step.due_fit);
    service.in(Access::write, [&](Store store) { save_fit(store, *step.due_fit, fitted); });
  }
  return step.is_complete ? Learned::a_history : Learned::some;
}

}  // namespace

Learned learn_a_step(StoreService& service) {
  std::exception_ptr failure;
  for (const auto& suite : service.in(Access::read, suite_names)) {
    try {
      if (const Learned learned = learn_a_step_of(service, suite); learned != Learned::nothing) return learned;
    } catch (const WorkspaceBusy&) {
      throw;
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return Learned::nothing;
}

void ask_to_learn(StoreService& service, const HistoryBehind& behind) {
  const auto is_known = [&](Store store) {
    return std::ranges::count(granularities_of(store, behind.suite), behind.granularity,
                              &StoredGranularity::granularity) > 0;
  };
  if (!service.in(Access::read, is_known))
    service.in(Access::write, [&](Store store) { use_granularity(store, behind.suite, behind.granularity); });
}

std::vector<RowId> all_workspaces(Database& database) {
  std::vector<RowId> ids;
  for (const auto& name : workspace_names(database)) ids.push_back(find_workspace_id(database, name).value_or(0));
  return ids;
}

}  // namespace smart_tests
