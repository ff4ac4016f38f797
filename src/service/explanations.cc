#include "service/explanations.h"

#include "base/sections.h"
#include "predict/model.h"
#include "predict/reasons.h"
#include "store/clues.h"
#include "store/sessions.h"

namespace smart_tests {

void save_clues(Store store, RowId suite, const Plan& plan, const Clues& clues, const Forest& project) {
  // The prior is stored too, so that a later version with a different prior still gives the same reasons for this plan.
  SectionWriter trees;
  trees.put("prior", built_in_prior());
  trees.put("project", project);
  save_packed_clues(store, suite, plan.evidence_uid, {.trees = trees.blob(), .clues = pack_sections(clues)});
}

std::vector<std::string> reasons_for(Store store, const Plan& plan, std::span<const Rank> ranks) {
  Clues clues;
  Forest prior;
  Forest project;
  if (const auto stored = load_packed_clues(store, find_suite(store, plan.suite).value_or(0), plan.evidence_uid)) {
    clues = unpack_sections<Clues>(stored->clues);
    SectionReader trees(stored->trees);
    trees.get("prior", prior);
    trees.get("project", project);
  }
  Explainer explainer(plan, clues, prior, project);
  std::vector<std::string> reasons;
  reasons.reserve(ranks.size());
  for (const Rank rank : ranks) reasons.push_back(explainer.reason_of(plan.tests[rank]));
  return reasons;
}

Plan with_reasons(Store store, Plan plan) {
  if (plan.evidence_uid.empty()) return plan;
  auto reasons = reasons_for(store, plan, plan.all());
  for (const Rank rank : plan.all()) {
    plan.tests[rank].reason = std::move(reasons[rank]);
    plan.tests[rank].clue = 0;
  }
  plan.evidence_uid.clear();
  return plan;
}

void add_reasons(Store store, std::span<Subset* const> subsets) {
  std::map<std::shared_ptr<const Plan>, std::shared_ptr<const Plan>> explained;
  for (Subset* subset : subsets) {
    auto& plan = explained[subset->plan];
    if (!plan) plan = std::make_shared<Plan>(with_reasons(store, *subset->plan));
    subset->plan = plan;
  }
}

}  // namespace smart_tests
