#include <map>

#include "base/text.h"
#include "domain/runner_names.h"
#include "reports/formats.h"
#include "reports/nested_handler.h"

namespace smart_tests {
namespace {

// Parses a duration of the form hh:mm:ss.fffffff.
std::optional<Micros> parse_trx_duration(std::string_view text) {
  const auto parts = split(text, ":");
  const auto seconds = parts.size() == 3 ? parse_seconds(parts[2]) : std::nullopt;
  if (!seconds) return std::nullopt;
  return micros_from_seconds((parse_number(parts[0]).value_or(0) * 3600) + (parse_number(parts[1]).value_or(0) * 60) +
                             seconds_of(*seconds));
}

// Visual Studio's format. A result's class is in its definition, which may come before or after it.
class TrxHandler final : public NestedHandler {
 public:
  explicit TrxHandler(const CaseSink& sink) : sink_(sink) {}

 private:
  struct Definition {
    TestPath path;
    std::vector<std::string> tags;
  };

  void enter(std::string_view element, const XmlAttributes& attributes) override {
    if (ancestor() == "Results" && ancestor(2) == "TestRun") {
      results_.emplace_back(attributes["testId"], CaseResult{.path = dotnet_path("", attributes["testName"]),
                                                             .status = status_named(attributes["outcome"]),
                                                             .duration = parse_trx_duration(attributes["duration"]),
                                                             .started_at = parse_timestamp(attributes["startTime"])});
    }
    if (element == "ResultSummary" && (attributes["outcome"] == "Aborted" || attributes["outcome"] == "Timeout"))
      sink_({.stopped_early = "the test run was aborted"});
    if (ancestor() == "TestDefinitions") defining_ = attributes["id"];
    if (element == "TestCategoryItem") definitions_[defining_].tags.emplace_back(attributes["TestCategory"]);
    if (element != "TestMethod") return;
    // The class may be followed by its assembly, and the name may repeat the class.
    const std::string holder = std::string(before_first(attributes["className"], ", ")) + ".";
    auto name = attributes["name"];
    if (name.starts_with(holder)) name = before_first(name.substr(holder.size()), "(");
    definitions_[defining_].path = dotnet_path(attributes["codeBase"], holder + std::string(name), name);
  }

  void leave(std::string_view element) override {
    if (element == "StdOut" && ancestor(3) == "Results" && !results_.empty())
      results_.back().second.output = take_text();
    // A run whose test host crashed has the ordinary outcome "Failed", so only this message shows the crash.
    if (ancestor() == "RunInfo" && lower(take_text()).contains("test run was aborted"))
      sink_({.stopped_early = "the test run was aborted"});
    if (ancestor() == "ErrorInfo") errors_.append_line(take_text());
    if (ancestor() == "Results" && ancestor(2) == "TestRun") results_.back().second.errors = errors_.take();
    if (!ancestor().empty()) return;
    for (auto& [id, result] : results_) {
      const Definition& definition = definitions_[id];
      if (!definition.path.empty()) result.path = definition.path;
      result.tags = definition.tags;
      sink_({.result = std::move(result)});
    }
  }

  const CaseSink& sink_;
  std::vector<std::pair<std::string, CaseResult>> results_;
  std::map<std::string, Definition> definitions_;
  std::string defining_;
  ClippedText errors_;
};

}  // namespace

std::unique_ptr<XmlHandler> trx_handler(const CaseSink& sink) {
  return std::make_unique<TrxHandler>(sink);
}

}  // namespace smart_tests
