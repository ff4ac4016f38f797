#include <utility>

#include "base/text.h"
#include "domain/runner_names.h"
#include "reports/formats.h"
#include "reports/nested_handler.h"

namespace smart_tests {
namespace {

Status status_of(const XmlAttributes& attributes) {
  const auto result = attributes["result"];
  const std::string success = lower(attributes["success"]);
  if (lower(attributes["executed"]) == "false" || (result.empty() && success.empty())) return Status::skipped;
  if (result.empty()) return success == "true" ? Status::passed : Status::failed;
  return status_named(result);
}

Cause cause_of(const XmlAttributes& attributes) {
  if (status_of(attributes) != Status::failed) return Cause::test;
  if (attributes["site"] == "TearDown") return Cause::teardown;
  return attributes["site"] == "SetUp" || attributes["site"] == "Parent" ? Cause::setup : Cause::test;
}

// Reads the reports of NUnit 2 and 3, and the listing of `--explore`.
class NUnitHandler final : public NestedHandler {
 public:
  explicit NUnitHandler(const CaseSink& sink) : sink_(sink) {}

 private:
  struct Suite {
    std::string assembly;
    std::vector<std::string> tags;
    std::string name;
    bool failed = false;              // The suite has failed, and no failed case in it explains that.
    bool failed_in_teardown = false;  // Its teardown has failed, which counts whatever its cases did.
    std::string errors;
    std::optional<Micros> time_beyond_cases;  // It is set only for a fixture.
  };

  void enter(std::string_view element, const XmlAttributes& attributes) override {
    if (element == "test-suite") {
      Suite suite{.assembly = suites_.back().assembly,
                  .tags = suites_.back().tags,
                  .name = std::string(attributes["fullname"]),
                  .failed = lower(attributes["result"]) == "failed",
                  .failed_in_teardown = lower(attributes["result"]) == "failed" && attributes["site"] == "TearDown"};
      if (attributes["type"] == "TestFixture") suite.time_beyond_cases = parse_seconds(attributes["duration"]);
      if (attributes["label"] == "Cancelled") sink_({.stopped_early = "the test run was cancelled"});
      if (attributes["type"] == "Assembly") {
        suite.assembly = attributes["name"];
        suite.name.clear();
      }
      suites_.push_back(std::move(suite));
    } else if (element == "test-case") {
      const auto name = attributes["fullname"].empty() ? attributes["name"] : attributes["fullname"];
      case_ = {
          .path = dotnet_path(suites_.back().assembly, name, attributes["fullname"].empty() ? "" : attributes["name"]),
          .status = status_of(attributes),
          .cause = cause_of(attributes),
          .duration = parse_seconds(attributes["duration"].empty() ? attributes["time"] : attributes["duration"]),
          .started_at = parse_timestamp(attributes["start-time"]),
          .tags = suites_.back().tags};
    } else if (element == "category" ||
               (element == "property" && (attributes["name"] == "Category" || attributes["name"] == "_CATEGORIES"))) {
      (ancestor(2) == "test-case" ? case_.tags : suites_.back().tags)
          .emplace_back(attributes[element == "category" ? "name" : "value"]);
    }
  }

  void leave(std::string_view element) override {
    if (element == "output" && ancestor() == "test-case") case_.output = take_text();
    if (element == "message" && ancestor(2) == "test-suite") suites_.back().errors = take_text();
    if ((element == "message" || element == "stack-trace") && ancestor(2) == "test-case")
      errors_.append_line(take_text());
    if (element == "test-case") emit();
    if (element != "test-suite") return;
    // A suite that failed by itself, as when an assembly does not load or a teardown throws, is one failed case.
    if (const Suite& suite = suites_.back(); suite.failed || suite.failed_in_teardown) {
      errors_.append(suite.errors);
      case_ = {.path = dotnet_path(suite.assembly, suite.name + "."), .status = Status::failed};
      emit();
    }
    if (const Suite& suite = suites_.back(); suite.time_beyond_cases > 0)
      sink_({.result = {.path = dotnet_path(suite.assembly, suite.name + ".")}, .load = suite.time_beyond_cases});
    suites_.pop_back();
  }

  void emit() {
    for (auto& suite : suites_) {
      suite.failed &= case_.status != Status::failed;
      if (suite.time_beyond_cases) *suite.time_beyond_cases -= case_.duration.value_or(0);
    }
    case_.errors = errors_.take();
    sink_({.result = std::exchange(case_, {})});
  }

  const CaseSink& sink_;
  std::vector<Suite> suites_{1};
  CaseResult case_;
  ClippedText errors_;
};

}  // namespace

std::unique_ptr<XmlHandler> nunit_handler(const CaseSink& sink) {
  return std::make_unique<NUnitHandler>(sink);
}

}  // namespace smart_tests
