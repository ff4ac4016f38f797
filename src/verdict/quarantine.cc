#include "verdict/quarantine.h"

#include <map>

#include "base/text.h"

namespace smart_tests {
namespace {

// Go fails a test whenever one of its subtests fails. If the test has printed nothing else, and all its failed subtests
// are in quarantine, it has no failure of its own and is excused too.
void excuse_parents(Report& report) {
  std::map<std::string, CaseResult*> failed;  // By the name that Go gives them, such as TestA/b/c.
  for (auto& result : report.cases) {
    if (result.status != Status::failed || report.runner != "go-test") continue;
    const std::string subtest = result.path.name_of("subtest");
    failed[std::string(result.path.prefix(2)) + (subtest.empty() ? "" : "/" + subtest) + "/"] = &result;
  }
  for (auto parent = failed.rbegin(); parent != failed.rend(); ++parent) {
    auto child = parent.base();
    const auto is_child = [&] { return child != failed.end() && child->first.starts_with(parent->first); };
    if (!is_child() || trim(parent->second->errors).contains('\n')) continue;
    while (is_child() && child->second->quarantined) ++child;
    parent->second->quarantined |= !is_child();
  }
}

}  // namespace

Quarantine::Quarantine(std::span<const Mark> marks, std::string_view suite) {
  for (const auto& mark : marks) {
    if (mark.tag == k_quarantine_tag && mark.holds_in(suite)) patterns_.add(names_.emplace_back(mark.test));
  }
}

Quarantine::Quarantine(std::span<const Mark> marks, std::string_view suite, Instant time) {
  for (const auto& mark : marks) {
    const bool held = mark.since <= time && (mark.removed_at == 0 || mark.removed_at > time);
    if (mark.tag == k_quarantine_tag && held && (mark.suite.empty() || mark.suite == suite))
      patterns_.add(names_.emplace_back(mark.test));
  }
}

void Quarantine::apply_to(Report& report) const {
  for (auto& result : report.cases) result.quarantined = covers(result.path);
  if (!empty()) excuse_parents(report);
}

bool is_a_test(const CaseResult& result, const Report& report) {
  // History files and raw reports may have nothing finer than files.
  return result.cause != Cause::no_test &&
         (result.path.is_single_case() || report.runner.empty() || report.runner == "raw");
}

bool can_be_excused(const CaseResult& result, const Report& report) {
  return result.cause == Cause::test && is_a_test(result, report);
}

bool is_excused(const CaseResult& result, const Report& report) {
  return result.quarantined && can_be_excused(result, report);
}

}  // namespace smart_tests
