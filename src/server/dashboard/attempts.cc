#include "server/dashboard/attempts.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "domain/test_patterns.h"
#include "server/dashboard/links.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "service/case_results.h"
#include "service/lookup.h"

namespace smart_tests {
namespace {

bool has_failed(const CaseAttempt& attempt) {
  return attempt.result.status == Status::failed || attempt.result.status == Status::retried;
}

Json attempt_values(const CaseAttempt& attempt) {
  const CaseResult& result = attempt.result;
  const Outcome otherwise = result.status == Status::passed ? Outcome::passed : Outcome::skipped;
  return {{"name", runner_spelling(result.path)},
          {"variant", result.variant.value()},
          {"badge", badge(has_failed(attempt) ? Outcome::failed : otherwise)},
          {"time", result.duration ? format_duration(*result.duration) : ""},
          {"job_href", session_href(attempt.session)},
          {"errors", result.errors},
          {"output", result.output},
          {"is_silent", has_failed(attempt) && result.errors.empty() && result.output.empty()}};
}

std::vector<CaseAttempt> attempts_at(Visit& visit, PublicId session, const TestPath& test) {
  return visit.service.in(Access::read, [&](Store store) { return attempts_in_run(store, session, test); });
}

}  // namespace

Json last_failure_in(Visit& visit, PublicId session, const TestPath& test) {
  const auto attempts = attempts_at(visit, session, test);
  const auto last = std::ranges::find_if(attempts.rbegin(), attempts.rend(), has_failed);
  return last != attempts.rend() ? attempt_values(*last) : Json();
}

Page attempts_page(Visit& visit) {
  const PublicId id = visit.number("session");
  const TestPath test = visit.test();
  auto attempts = attempts_at(visit, id, test);
  if (attempts.empty()) throw NotFound("this run has no result of {}", runner_spelling(test));
  // A file may have thousands of cases, so those that never failed go last.
  std::set<TestPath> failed;
  for (const auto& attempt : attempts) {
    if (has_failed(attempt)) failed.insert(attempt.result.path);
  }
  std::ranges::stable_partition(attempts, [&](const CaseAttempt& each) { return failed.contains(each.result.path); });

  const StoredSession stored =
      visit.service.in(Access::read, [&](Store store) { return require_session(store, {.id = id}); });
  const Session& session = stored.session;
  const std::size_t offset = page_offset(visit.request);
  Page page{.name = "attempts",
            .title = runner_spelling(test),
            .values = {{"suite_name", session.suite},
                       {"flavor", flavor_label(session.flavors)},
                       {"build", session.build.name},
                       {"build_href", build_href(session.build.name, stored.build)},
                       {"test_href", test_link(session.suite, test)["href"]},
                       {"count", counted(attempts.size(), "attempt")},
                       {"pager", pager_of(visit.request, "attempts", attempts.size() > offset + k_page_size)}}};
  for (const auto& attempt : page_at(std::span(attempts), offset))
    page.values["attempts"].push_back(attempt_values(attempt));
  return page;
}

// The log of runs does not say which worker had a test, so that is looked up only when a link is followed.
Page go_to_job(Visit& visit) {
  const TestPath test = visit.test();
  const auto sessions = visit.service.in(
      Access::read, [&](Store store) { return sessions_with_results(store, visit.number("session"), {&test, 1}); });
  return redirect_to(visit, session_href(sessions.front()));
}

}  // namespace smart_tests
