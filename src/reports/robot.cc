#include "base/error.h"
#include "base/text.h"
#include "reports/formats.h"
#include "reports/nested_handler.h"

namespace smart_tests {
namespace {

// Robot Framework writes times as `20210319 11:34:50.087` before version 7, and in ISO 8601 since.
std::optional<Instant> parse_timestamp_text(std::string_view text) {
  if (text.size() < 9 || text[8] != ' ') return parse_timestamp(text);
  return parse_timestamp(fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)));
}

// Robot Framework's output.xml. Cases wait for the end, since a suite's teardown comes after them and can fail them.
class RobotHandler final : public NestedHandler {
 public:
  explicit RobotHandler(const CaseSink& sink) : sink_(sink) {}

 private:
  struct Suite {
    std::string long_name;
    std::string source;
    std::size_t first_case = 0;
  };

  void enter(std::string_view element, const XmlAttributes& attributes) override {
    if (finished_) return;
    if (element == "suite") {
      const std::string outer = suites_.back().long_name;
      suites_.push_back({.long_name = (outer.empty() ? "" : outer + ".") + std::string(attributes["name"]),
                         .source = std::string(attributes["source"]),
                         .first_case = cases_.size()});
    } else if (element == "test") {
      cases_.push_back({.suite = suites_.size() > 2 ? suites_[1].long_name : "",
                        .file = suites_.back().source,
                        .class_name = suites_.back().long_name,
                        .name = std::string(attributes["name"])});
    } else if (element == "kw" && ancestor() == "suite") {
      in_teardown_ = lower(attributes["type"]) == "teardown";
    } else if (element == "status" && ancestor() == "test") {
      read_status(attributes, cases_.back().result);
    } else if (element == "status" && ancestor() == "kw" && ancestor(2) == "suite" && in_teardown_ &&
               attributes["status"] == "FAIL") {
      for (auto& below : std::span(cases_).subspan(suites_.back().first_case)) {
        if (below.result.status != Status::skipped) below.result.cause = Cause::teardown;
        if (below.result.status != Status::passed) continue;
        below.result.status = Status::failed;
        below.result.errors = "The teardown of its suite failed";
      }
    }
  }

  static void read_status(const XmlAttributes& attributes, CaseResult& result) {
    result.status = status_named(attributes["status"]);
    result.started_at =
        parse_timestamp_text(attributes["start"].empty() ? attributes["starttime"] : attributes["start"]);
    result.duration = parse_seconds(attributes["elapsed"]);
    if (const auto end = parse_timestamp_text(attributes["endtime"]); end && result.started_at)
      result.duration = micros_from_seconds(static_cast<double>(*end - *result.started_at) / 1000);
  }

  void leave(std::string_view element) override {
    if (finished_) return;
    if (element == "suite") suites_.pop_back();
    if (element == "status" && ancestor() == "test") cases_.back().result.errors = take_text();
    if (element == "tag" && (ancestor() == "test" || (ancestor() == "tags" && ancestor(2) == "test")))
      cases_.back().result.tags.push_back(take_text());
    // A run has one outermost suite. What follows it is statistics.
    finished_ = element == "suite" && ancestor() == "robot";
    if (!finished_) return;
    for (auto& reported : cases_) sink_(std::move(reported));
  }

  const CaseSink& sink_;
  std::vector<Suite> suites_{1};
  std::vector<ReportedCase> cases_;
  bool in_teardown_ = false;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<XmlHandler> robot_handler(const CaseSink& sink) {
  return std::make_unique<RobotHandler>(sink);
}

}  // namespace smart_tests
