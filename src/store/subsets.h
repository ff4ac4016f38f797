#pragma once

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

// Loads each plan once.
class PlanCache {
 public:
  explicit PlanCache(Store store) : store_(store) {}
  std::shared_ptr<const Plan> get(RowId id);

 private:
  Store store_;
  std::map<RowId, std::shared_ptr<const Plan>> plans_;
};

// Does nothing to a plan that is there already.
RowId save_plan(Store store, RowId suite, const Plan& plan);

// A shared plan is one that parallel workers rely on. It answers their question for good.
void share_plan(Store store, RowId plan);
std::optional<RowId> shared_plan(Store store, RowId suite, std::string_view key);
// Those whose keys start alike, oldest first.
std::vector<RowId> shared_plans_from(Store store, RowId suite, const std::string& key_start);
std::optional<RowId> latest_plan(Store store, RowId suite, std::string_view key);
std::optional<RowId> latest_plan(Store store, RowId suite);

void save_subset(Store store, RowId session, RowId plan, const Subset& subset);
bool has_subset_id(Store store, PublicId id);
bool has_subset_uid(Store store, std::string_view uid);
std::optional<StoredSubset> find_subset(Store store, PublicId id);

// Oldest first.
std::vector<Subset> subsets_of(Store store, RowId session, PlanCache& plans);

// The one that its suite had before it.
std::optional<PublicId> subset_before(Store store, PublicId id);

}  // namespace smart_tests
