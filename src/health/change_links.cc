#include "health/change_links.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {
namespace {

std::string traced_link(const TestEvidence& evidence) {
  const std::string& file = evidence.edited_file;
  if (evidence.edited_line == 0)
    return fmt::format("it {} {}, which changed", evidence.is_direct ? "read" : "depends on", file);
  return fmt::format("it executed {} at {}:{}, which changed",
                     evidence.is_direct ? "the function" : "code that may use the code", file, evidence.edited_line);
}

std::string chain_of(const Relevance& relevance) {
  if (!relevance.imports || (relevance.steps > 1 && relevance.through.empty()))
    return fmt::format("names or URLs lead from {} to {}, which changed", relevance.file, relevance.reaches);
  std::string chain = relevance.file + " imports ";
  for (const auto& file : relevance.through) chain += file + ", which uses ";
  if (relevance.steps > relevance.through.size() + 1)
    chain += counted(relevance.steps - relevance.through.size() - 1, "more file") + " on the way to ";
  return chain + relevance.reaches + ", which changed";
}

}  // namespace

const TestEvidence* evidence_of(const TestPath& test, const Change& change) {
  const auto found = std::ranges::lower_bound(change.evidence, test, {}, &TestEvidence::test);
  return found != change.evidence.end() && found->test == test ? &*found : nullptr;
}

std::vector<std::string> links_to_change(const RankedTest& test, const Change& change) {
  const std::string file = (test.source.empty() ? test.path : test.source).file();
  const TestEvidence* evidence = evidence_of(test.path, change);
  const bool is_edited = sorted_contains(change.paths, file);
  std::vector<std::string> links;
  if (is_edited) {
    links.emplace_back(evidence != nullptr && evidence->is_spared ? "its file changed, but only in other cases"
                                                                  : "its own file changed");
  }
  if (evidence != nullptr && !evidence->edited_file.empty()) links.push_back(traced_link(*evidence));
  const auto relevance = std::ranges::find(change.relevance, file, &Relevance::file);
  if (relevance == change.relevance.end()) return links;
  const auto is_another = [&](const std::string& changed) { return !changed.empty() && changed != file; };
  if (is_another(relevance->reaches))
    links.push_back(chain_of(*relevance) + (test.is_unaffected ? ", but not in code that this test executed" : ""));
  if (is_another(relevance->similar_to))
    links.push_back("its file's text is like the diff of " + relevance->similar_to);
  if (is_another(relevance->changes_with))
    links.push_back("its file has been edited together with " + relevance->changes_with);
  return links;
}

}  // namespace smart_tests
