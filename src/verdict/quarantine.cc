#include "verdict/quarantine.h"

namespace smart_tests {

Quarantine::Quarantine(std::span<const Mark> marks, std::string_view suite) {
  for (const auto& mark : marks) {
    if (mark.tag == k_quarantine_tag && mark.holds_in(suite)) patterns_.add(mark.test);
  }
}

Quarantine::Quarantine(std::span<const Mark> marks, std::string_view suite, Instant time) {
  for (const auto& mark : marks) {
    const bool held = mark.since <= time && (mark.removed_at == 0 || mark.removed_at > time);
    if (mark.tag == k_quarantine_tag && held && (mark.suite.empty() || mark.suite == suite)) patterns_.add(mark.test);
  }
}

void Quarantine::apply_to(Report& report) const {
  for (auto& result : report.cases) result.quarantined = covers(result.path);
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
