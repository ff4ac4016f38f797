#include "health/disagreement.h"

#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "domain/test_patterns.h"
#include "verdict/settled_cases.h"

namespace smart_tests {
namespace {

std::set<CaseId> standing_failures(const Workers& workers) {
  std::set<CaseId> standing;
  const SettledCases cases(workers);
  for (const auto& each : cases.all()) {
    if (each.stands && !each.excused) standing.insert(each.id);
  }
  return standing;
}

// A case whose failure stands although another worker passed it, or null.
const TestPath* disputed_case(const Workers& workers) {
  const std::set<CaseId> standing = standing_failures(workers);
  if (standing.empty()) return nullptr;
  std::map<CaseId, std::set<std::size_t>> failed_by;
  std::vector<std::pair<const CaseResult*, std::size_t>> passes;
  for (const auto& batch : workers.batches()) {
    for (const Report* report : batch.reports) {
      for (const auto& result : report->cases) {
        if (!standing.contains(result.id()) || workers.all()[batch.worker].rerun) continue;
        if (result.status == Status::failed) failed_by[result.id()].insert(batch.worker);
        if (result.status == Status::passed) passes.emplace_back(&result, batch.worker);
      }
    }
  }
  for (const auto& [result, worker] : passes) {
    if (!failed_by[result->id()].contains(worker)) return &result->path;
  }
  return nullptr;
}

}  // namespace

std::vector<Finding> diagnose_disagreements(std::span<const SessionRecord> sessions) {
  std::map<std::tuple<std::string, std::string, Flavors>, Sessions> runs;
  for (const auto& record : sessions)
    runs[{record.session.suite, record.session.build.identity(), record.session.flavors}].push_back(&record);
  std::map<std::string, Finding> by_suite;
  for (const auto& [key, records] : runs) {
    const Session& session = records.front()->session;
    const TestPath* test = disputed_case(Workers(records));
    if (test == nullptr) continue;
    by_suite[session.suite] = {
        .check = "jobs-disagree",
        .problem = fmt::format("jobs of suite '{}' disagree: in build {}, {} failed in one and passed in another",
                               session.suite, session.build.name, runner_spelling(*test)),
        .cure = "if they are the legs of a matrix, give each its own --flavor, such as --flavor python=3.12"};
  }
  std::vector<Finding> findings;
  findings.reserve(by_suite.size());
  for (auto& [suite, finding] : by_suite) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace smart_tests
