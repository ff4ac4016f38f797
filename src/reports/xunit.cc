#include "base/error.h"
#include "domain/runner_names.h"
#include "reports/formats.h"
#include "reports/nested_handler.h"

namespace smart_tests {
namespace {

// xUnit.net. The rows of a theory share their method's name, which is all that a filter can select.
class XUnitHandler final : public NestedHandler {
 public:
  explicit XUnitHandler(const CaseSink& sink) : sink_(sink) {}

 private:
  void enter(std::string_view element, const XmlAttributes& attributes) override {
    if (element == "assembly") assembly_ = attributes["name"];
    if (element == "trait" && attributes["name"] == "Category") case_.tags.emplace_back(attributes["value"]);
    if (element == "error") case_ = {.path = dotnet_path(assembly_, ""), .status = Status::failed};
    if (element != "test") return;
    const auto method = attributes["method"];
    case_ = {.path = method.empty() ? dotnet_path(assembly_, attributes["name"])
                                    : dotnet_path(assembly_, fmt::format("{}.{}", attributes["type"], method), method),
             .status = status_named(attributes["result"]),
             .duration = parse_seconds(attributes["time"])};
  }

  void leave(std::string_view element) override {
    if (element == "output") case_.output = take_text();
    if (element == "message" || element == "stack-trace" || element == "reason") errors_.append_line(take_text());
    if (element != "test" && element != "error") return;
    case_.errors = errors_.take();
    sink_({.result = std::exchange(case_, {})});
  }

  const CaseSink& sink_;
  std::string assembly_;
  CaseResult case_;
  ClippedText errors_;
};

}  // namespace

std::unique_ptr<XmlHandler> xunit_handler(const CaseSink& sink) {
  return std::make_unique<XUnitHandler>(sink);
}

}  // namespace smart_tests
