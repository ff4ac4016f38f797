#include "server/dashboard/explain.h"

#include "base/error.h"
#include "base/text.h"
#include "domain/test_patterns.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"

namespace smart_tests {

Json explanation_values(const Explanations& answer) {
  const SelectionSummary& summary = answer.summary;
  Json tests = Json::array();
  for (const auto& each : answer.tests) {
    Json test = test_link(answer.session.suite, each.test);
    test.update({{"badge", each.is_selected ? badge("good", "Selected")
                                            : badge("quiet", summary.is_observed ? "Would be skipped" : "Skipped")},
                 {"decision", each.decision},
                 {"rank", fmt::format("{} of {}", each.rank, summary.total)},
                 {"expected", each.expected ? format_duration(*each.expected) : ""},
                 {"evidence", each.ranking},
                 {"has_chains", !each.links.empty()},
                 {"chains", each.links},
                 {"worker", each.worker},
                 {"worker_href", session_href(each.worker_session)}});
    tests.push_back(std::move(test));
  }
  return {{"build", answer.session.build.name},
          {"ranking_href", fmt::format("{}?subset={}#ranking", session_href(answer.session.id), answer.subset)},
          {"branch", answer.session.build.branch},
          {"goal", summary.goal},
          {"selected", fmt::format("{} of {}", summary.selected, counted(summary.total, "test"))},
          {"change", answer.session.change.description},
          {"fallback", summary.fallback},
          {"remark", summary.remark},
          {"explained", std::move(tests)},
          {"more", more_than(answer.matches, answer.tests.size())}};
}

Page explain_page(Visit& visit) {
  const TestPath test = visit.test();
  const Explanations answer = visit.service.health.explain(
      {.test = test.text(), .subset = parse_integer(visit.request.parameter("subset")), .suite = visit.suite()});
  return {.name = "explain", .title = runner_spelling(test), .values = {{"explanation", explanation_values(answer)}}};
}

}  // namespace smart_tests
