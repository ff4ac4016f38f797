#pragma once

// Stores plans, which are rankings of candidates, and the subsets that were selected from them.

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "domain/plan.h"
#include "store/store.h"

namespace smart_tests {

struct StoredSubset {
  RowId session = 0;
  RowId plan = 0;
  Subset subset;
};

// Loads each plan once. Subsets that chose the same tests of a plan also share one list of ranks.
class PlanCache {
 public:
  explicit PlanCache(Store store) : store_(store) {}
  std::shared_ptr<const Plan> get(RowId id);
  SharedRanks share(RowId plan, Ranks chosen);

 private:
  Store store_;
  std::map<RowId, std::shared_ptr<const Plan>> plans_;
  std::map<RowId, std::vector<SharedRanks>> selections_;
};

// Returns the plan's row. A plan that is stored already is left as it is.
RowId save_plan(Store store, RowId suite, const Plan& plan);

// Marks a plan as shared, which means that parallel workers rely on it. From then on, every worker that asks with its
// key gets this plan.
void share_plan(Store store, RowId plan);
std::optional<RowId> shared_plan(Store store, RowId suite, std::string_view key);
// The shared plans whose keys begin with `key_start`, oldest first.
std::vector<RowId> shared_plans_from(Store store, RowId suite, const std::string& key_start);
std::optional<RowId> latest_plan(Store store, RowId suite, std::string_view key);
std::optional<RowId> latest_plan(Store store, RowId suite);

void save_subset(Store store, RowId session, RowId plan, const Subset& subset);
// Adds to the tests that the subset has handed out.
void add_handed(Store store, PublicId subset, const Ranks& more);
bool has_subset_id(Store store, PublicId id);
bool has_subset_uid(Store store, std::string_view uid);
std::optional<StoredSubset> find_subset(Store store, PublicId id);

// Oldest first.
std::vector<Subset> subsets_of(Store store, RowId session, PlanCache& plans);

// These read only the paths of a plan, which is far quicker than loading it. The lists are sorted.
std::vector<RowId> plans_of(Store store, RowId session);
std::vector<TestPath> tests_of_plans(Store store, std::span<const RowId> plans);
std::vector<TestPath> tests_handed_to(Store store, RowId session);

// The session of the first subset that was cut from this plan.
std::optional<RowId> first_session_with(Store store, RowId plan);
// The last subset of each suite on this branch and of this build, the latest first. An empty name matches all.
std::vector<std::pair<std::string, PublicId>> latest_subsets(Store store, const std::string& branch,
                                                             const std::string& build);
// The subset of the same suite that was made just before this one.
std::optional<PublicId> subset_before(Store store, PublicId id);

}  // namespace smart_tests
