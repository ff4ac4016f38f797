#include "store/subsets.h"

#include <numeric>

#include "base/sections.h"
#include "base/sorted.h"
#include "store/packed_ranking.h"
#include "store/stored_json.h"

namespace smart_tests {
namespace {

// Each rank is stored as the difference from the one before, which is mostly 1.
struct RankSteps {
  Ranks chosen;
  Ranks handed;
};
DESCRIBE_FIELDS(RankSteps, chosen, handed);

Ranks steps_of(Ranks ranks) {
  std::adjacent_difference(ranks.begin(), ranks.end(), ranks.begin());
  return ranks;
}

Ranks ranks_of(Ranks steps) {
  std::partial_sum(steps.begin(), steps.end(), steps.begin());
  return steps;
}

// Appends the plan's tests at `ranks`, or all of its tests if `ranks` is null.
void add_tests_of(Store store, RowId plan, const Ranks* ranks, std::vector<TestPath>& tests) {
  store.database.query("SELECT suite_id, packed_tests FROM plans WHERE id = ?", {plan}, [&](const Row& row) {
    const Catalog catalog(store, row.integer(0), Catalog::Kind::candidates);
    const auto numbers = numbers_in_ranking(row.bytes(1));
    // Numbers are mostly in the order of the paths, which leaves little to sort.
    std::vector<bool> is_wanted(catalog.size());
    for (std::size_t n = 0; n < (ranks != nullptr ? ranks->size() : numbers.size()); ++n)
      is_wanted.at(numbers.at(ranks != nullptr ? (*ranks)[n] : n)) = true;
    for (Catalog::Number number = 0; number < is_wanted.size(); ++number) {
      if (is_wanted[number]) tests.push_back(catalog.path(number));
    }
  });
}

StoredSubset subset_from(const Row& row, PlanCache& plans) {
  StoredSubset stored{
      .session = row.integer(0), .plan = row.integer(1), .subset = from_stored_json<Subset>(row.bytes(2))};
  auto steps = unpack_sections<RankSteps>(row.bytes(3));
  stored.subset.selection.chosen = plans.share(stored.plan, ranks_of(std::move(steps.chosen)));
  stored.subset.handed = ranks_of(std::move(steps.handed));
  stored.subset.plan = plans.get(stored.plan);
  return stored;
}

}  // namespace

std::shared_ptr<const Plan> PlanCache::get(RowId id) {
  auto& cached = plans_[id];
  if (cached) return cached;
  store_.database.query("SELECT details, packed_tests, packed_breaks, suite_id, evidence_uid FROM plans WHERE id = ?",
                        {id}, [&](const Row& row) {
                          auto plan = from_stored_json<Plan>(row.bytes(0));
                          plan.tests =
                              unpack_ranking(row.bytes(1), Catalog(store_, row.integer(3), Catalog::Kind::candidates));
                          SectionReader lists(row.bytes(2));
                          lists.get("breaks", plan.breaks);
                          lists.get("loads", plan.loads);
                          plan.evidence_uid = row.bytes(4);
                          cached = std::make_shared<Plan>(std::move(plan));
                        });
  return cached;
}

SharedRanks PlanCache::share(RowId plan, Ranks chosen) {
  auto& known = selections_[plan];
  const auto same = std::ranges::find(known, chosen, &SharedRanks::list);
  if (same != known.end()) return *same;
  known.emplace_back(std::move(chosen));
  return known.back();
}

RowId save_plan(Store store, RowId suite, const Plan& plan) {
  if (const auto id = store.database.integer("SELECT id FROM plans WHERE suite_id = ? AND uid = ?", {suite, plan.uid}))
    return *id;
  Catalog catalog(store, suite, Catalog::Kind::candidates);
  SectionWriter lists;
  lists.put("breaks", plan.breaks);
  lists.put("loads", plan.loads);
  return store.database.insert(
      "INSERT INTO plans (suite_id, uid, question, shared, made_at, details, packed_tests, packed_breaks, "
      "evidence_uid) "
      "VALUES (?, ?, ?, 0, ?, ?, ?, ?, ?) RETURNING id",
      {suite, plan.uid, plan.key, plan.time, to_json_text(plan), Blob{pack_ranking(plan.tests, catalog)},
       Blob{lists.blob()}, plan.evidence_uid});
}

void share_plan(Store store, RowId plan) {
  store.database.execute("UPDATE plans SET shared = 1 WHERE id = ? AND shared = 0", {plan});
}

std::optional<RowId> shared_plan(Store store, RowId suite, std::string_view key) {
  return store.database.integer(
      "SELECT id FROM plans WHERE suite_id = ? AND question = ? AND shared = 1 ORDER BY id LIMIT 1", {suite, key});
}

std::vector<RowId> shared_plans_from(Store store, RowId suite, const std::string& key_start) {
  std::vector<RowId> ids;
  // Keys are hex digits, all of which sort before a tilde.
  store.database.query(
      "SELECT id FROM plans WHERE suite_id = ? AND question > ? AND question < ? AND shared = 1 ORDER BY id",
      {suite, key_start, key_start + "~"}, [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

std::optional<RowId> latest_plan(Store store, RowId suite, std::string_view key) {
  return store.database.integer("SELECT id FROM plans WHERE suite_id = ? AND question = ? ORDER BY id DESC LIMIT 1",
                                {suite, key});
}

std::optional<RowId> latest_plan(Store store, RowId suite) {
  return store.database.integer("SELECT id FROM plans WHERE suite_id = ? ORDER BY id DESC LIMIT 1", {suite});
}

void save_subset(Store store, RowId session, RowId plan, const Subset& subset) {
  const RankSteps steps{.chosen = steps_of(subset.selection.chosen.list()), .handed = steps_of(subset.handed)};
  store.database.execute(
      "INSERT INTO subsets (workspace_id, public_id, uid, session_id, plan_id, details, packed_ranks) "
      "VALUES (?, ?, ?, ?, ?, ?, ?)",
      {store.workspace, subset.id, subset.uid, session, plan, to_json_text(subset), Blob{pack_sections(steps)}});
}

void add_handed(Store store, PublicId subset, const Ranks& more) {
  auto steps = unpack_sections<RankSteps>(
      store.database
          .bytes("SELECT packed_ranks FROM subsets WHERE workspace_id = ? AND public_id = ?", {store.workspace, subset})
          .value_or(""));
  Ranks handed = ranks_of(std::move(steps.handed));
  append(handed, more);
  sort_unique(handed);
  steps.handed = steps_of(std::move(handed));
  store.database.execute("UPDATE subsets SET packed_ranks = ? WHERE workspace_id = ? AND public_id = ?",
                         {Blob{pack_sections(steps)}, store.workspace, subset});
}

bool has_subset_id(Store store, PublicId id) {
  return store.database.integer("SELECT 1 FROM subsets WHERE workspace_id = ? AND public_id = ?", {store.workspace, id})
      .has_value();
}

bool has_subset_uid(Store store, std::string_view uid) {
  return store.database.integer("SELECT 1 FROM subsets WHERE workspace_id = ? AND uid = ?", {store.workspace, uid})
      .has_value();
}

std::optional<StoredSubset> find_subset(Store store, PublicId id) {
  std::optional<StoredSubset> found;
  PlanCache plans(store);
  store.database.query(
      "SELECT session_id, plan_id, details, packed_ranks FROM subsets WHERE workspace_id = ? AND public_id = ?",
      {store.workspace, id}, [&](const Row& row) { found = subset_from(row, plans); });
  return found;
}

std::vector<Subset> subsets_of(Store store, RowId session, PlanCache& plans) {
  std::vector<Subset> subsets;
  store.database.query(
      "SELECT session_id, plan_id, details, packed_ranks FROM subsets WHERE session_id = ? ORDER BY id", {session},
      [&](const Row& row) { subsets.push_back(subset_from(row, plans).subset); });
  return subsets;
}

std::vector<RowId> plans_of(Store store, RowId session) {
  std::vector<RowId> plans;
  store.database.query("SELECT DISTINCT plan_id FROM subsets WHERE session_id = ? ORDER BY plan_id", {session},
                       [&](const Row& row) { plans.push_back(row.integer(0)); });
  return plans;
}

std::vector<TestPath> tests_of_plans(Store store, std::span<const RowId> plans) {
  std::vector<TestPath> tests;
  for (const RowId plan : plans) add_tests_of(store, plan, nullptr, tests);
  sort_unique(tests);
  return tests;
}

std::vector<TestPath> tests_handed_to(Store store, RowId session) {
  std::map<RowId, Ranks> handed;
  store.database.query("SELECT plan_id, packed_ranks FROM subsets WHERE session_id = ?", {session},
                       [&](const Row& row) {
                         append(handed[row.integer(0)], ranks_of(SectionReader(row.bytes(1)).get<Ranks>("handed")));
                       });
  std::vector<TestPath> tests;
  for (const auto& [plan, ranks] : handed) add_tests_of(store, plan, &ranks, tests);
  sort_unique(tests);
  return tests;
}

std::optional<RowId> first_session_with(Store store, RowId plan) {
  return store.database.integer("SELECT session_id FROM subsets WHERE plan_id = ? ORDER BY id LIMIT 1", {plan});
}

std::vector<std::pair<std::string, PublicId>> latest_subsets(Store store, const std::string& branch,
                                                             const std::string& build) {
  std::vector<std::pair<std::string, PublicId>> latest;
  store.database.query(
      "SELECT suites.name, subsets.public_id FROM subsets JOIN sessions ON sessions.id = session_id JOIN suites ON "
      "suites.id = suite_id WHERE subsets.id IN (SELECT MAX(subsets.id) FROM subsets JOIN sessions ON sessions.id = "
      "session_id JOIN builds ON builds.id = build_id WHERE subsets.workspace_id = ? AND ? IN ('', line) AND ? IN ('', "
      "builds.name) GROUP BY suite_id) ORDER BY subsets.id DESC",
      {store.workspace, branch, build}, [&](const Row& row) { latest.emplace_back(row.bytes(0), row.integer(1)); });
  return latest;
}

std::optional<PublicId> subset_before(Store store, PublicId id) {
  return store.database.integer(
      "SELECT earlier.public_id FROM subsets later JOIN plans ON plans.id = later.plan_id "
      "JOIN plans others ON others.suite_id = plans.suite_id JOIN subsets earlier ON earlier.plan_id = others.id "
      "WHERE later.workspace_id = ? AND later.public_id = ? AND earlier.id < later.id ORDER BY earlier.id DESC LIMIT 1",
      {store.workspace, id});
}

}  // namespace smart_tests
