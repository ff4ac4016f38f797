#include "domain/report.h"

#include "base/digest.h"

namespace smart_tests {

std::uint64_t CaseResult::id() const {
  return stable_hash(path.text(), variant.empty() ? 0 : stable_hash(variant.text()));
}

std::string content_digest(const Report& report) {
  Digest digest;
  if (!report.error.empty()) digest.add(report.name).add(report.error);
  for (const auto& result : report.cases) {
    digest.add(result.path.text()).add(static_cast<int>(result.status)).add(result.duration.value_or(-1));
    digest.add(result.output).add(result.errors).add(result.variant.text());
  }
  return digest.hex();
}

void CaseCounts::add(const Report& report) {
  const CaseResult* previous = nullptr;
  for (const auto& result : report.cases) {
    const bool after_retry =
        previous != nullptr && previous->status == Status::retried && previous->id() == result.id();
    previous = &result;
    duration += result.duration.value_or(0);
    if (result.status == Status::retried) continue;
    ++cases;
    if (result.status == Status::passed) ++passed;
    if (result.status == Status::passed && after_retry) ++flaky;
    if (result.status == Status::failed) ++failed;
    if (result.status == Status::skipped) ++skipped;
  }
}

void CaseCounts::add(const CaseCounts& more) {
  cases += more.cases;
  passed += more.passed;
  failed += more.failed;
  skipped += more.skipped;
  flaky += more.flaky;
  duration += more.duration;
}

}  // namespace smart_tests
