#pragma once

// What a command reads from the checkout's source: the tests' relevance to the change, and the source map. Where the
// source cannot be read, these warn and go on without it.

#include <optional>
#include <span>
#include <string>

#include "checkout/change_under_test.h"
#include "checkout/source_reader.h"
#include "domain/session.h"
#include "domain/traces.h"
#include "service/service.h"

namespace smart_tests {

class Context;

// Reads the source once, however many of its methods are called. In each method, `tests` is a sorted list of files that
// are tests although their names do not say so.
class CheckoutSource {
 public:
  explicit CheckoutSource(Context& context);

  Change with_relevance(ChangeUnderTest found, const std::string& suite, std::span<const std::string> tests);

  // Adds the evidence for each candidate to the request's change, and what the traces say of it to the request.
  void link_candidates(const SourceScope& scope, SubsetRequest& request);

  // Returns the source map that the request's strategies or traces need, if they need one.
  std::optional<SourceMap> map_for_request(const Build& build, const SubsetRequest& request,
                                           std::span<const std::string> tests);

  // Keeps the store's map, which triggers select by, up to date with the default branch.
  void refresh_stored_map(const Session& session);

 private:
  std::optional<SourceMap> map_of(const Build& build, const Rules& rules, std::span<const std::string> tests,
                                  MapOptions options, PatternTable visits = {});
  // They are empty if there are none, or if the settings turn them off. Throws Error, once, if they are damaged.
  const Traces& traces_for(const SubsetRequest& request);
  PatternTable visits_for(const SubsetRequest& request);
  bool prefers_stored_branch(const std::string& stored, const std::string& own);

  Context& context_;
  SourceReader reader_;
  std::optional<Traces> traces_;
};

}  // namespace smart_tests
