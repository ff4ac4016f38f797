#include "domain/report.h"

#include <algorithm>
#include <set>

#include "base/digest.h"

namespace smart_tests {

std::uint64_t CaseResult::id() const {
  return stable_hash(path.text(), variant.empty() ? 0 : stable_hash(variant.value()));
}

bool Report::has_failure() const {
  return std::ranges::find(cases, Status::failed, &CaseResult::status) != cases.end();
}

std::string content_digest(const Report& report) {
  Digest digest;
  if (!report.error.empty()) digest.add(report.name).add(report.error);
  if (const Origin& origin = report.origin; origin.job != CiJob()) {
    digest.add(origin.job.name).add(origin.job.platform).add(origin.job.attempt).add(origin.job.worker);
    // `run` never records a report twice, so identical results must come from another call of the runner.
    if (origin.ending) digest.add(origin.upload).add(origin.ending->call);
  }
  if (!report.origin.stopped_early.empty()) digest.add(report.origin.stopped_early);
  for (const auto& result : report.cases) {
    digest.add(result.path.text()).add(static_cast<int>(result.status)).add(result.duration.value_or(-1));
    digest.add(result.output).add(result.errors).add(result.variant.value());
  }
  return digest.hex();
}

void CaseCounts::add(const Report& report) {
  std::set<std::uint64_t> retried;
  for (const auto& result : report.cases) {
    duration += result.duration.value_or(0);
    if (result.status == Status::retried) {
      retried.insert(result.id());
      continue;
    }
    const bool after_retry = !retried.empty() && retried.erase(result.id()) > 0;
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
