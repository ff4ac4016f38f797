#include "base/text.h"
#include "reports/formats.h"
#include "reports/nested_handler.h"

namespace smart_tests {
namespace {

// The test_result.xml of Android's Compatibility Test Suite. It times only modules, which are also what is selected.
class CtsHandler final : public NestedHandler {
 public:
  explicit CtsHandler(const CaseSink& sink) : sink_(sink) {}

 private:
  void enter(std::string_view element, const XmlAttributes& attributes) override {
    if (element == "Module") {
      module_ = attributes["name"];
      abi_ = attributes["abi"];
      runtime_ = micros_from_seconds(parse_number(attributes["runtime"]).value_or(-1) / 1000);
    }
    if (element == "TestCase") holder_ = attributes["name"];
    if (element == "Test") {
      cases_.push_back(
          {.path = TestPath().add("Module", module_).add("TestCase", holder_).add("Test", attributes["name"]),
           .status = status_named(attributes["result"]),
           .variant = abi_});
    }
    if (element == "Failure" && !cases_.empty()) cases_.back().output = clipped(attributes["message"]);
  }

  void leave(std::string_view element) override {
    if (element == "StackTrace" && !cases_.empty()) cases_.back().errors = take_text();
    if (element != "Module") return;
    for (auto& result : cases_) {
      if (runtime_) result.duration = *runtime_ / std::ssize(cases_);
      sink_({.result = std::move(result)});
    }
    cases_.clear();
  }

  const CaseSink& sink_;
  std::string module_;
  std::string abi_;
  std::string holder_;
  std::optional<Micros> runtime_;
  std::vector<CaseResult> cases_;
};

}  // namespace

std::unique_ptr<XmlHandler> cts_handler(const CaseSink& sink) {
  return std::make_unique<CtsHandler>(sink);
}

}  // namespace smart_tests
