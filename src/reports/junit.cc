#include <fmt/core.h>

#include <utility>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/formats.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

bool is_failure(std::string_view element) {
  return element == "failure" || element == "error";
}

bool is_attempt(std::string_view element) {
  return element == "flakyFailure" || element == "flakyError" || element == "rerunFailure" || element == "rerunError";
}

void read_property(const XmlAttributes& attributes, std::vector<std::string>& tags) {
  if (!contains(std::array{"tag", "tags", "category", "marker"}, lower(attributes["name"]))) return;
  for (const auto tag : split(attributes["value"], ",")) {
    if (!trim(tag).empty()) tags.push_back(tag_name(trim(tag)));
  }
}

class JUnitHandler final : public XmlHandler {
 public:
  JUnitHandler(const ReadOptions& options, const CaseSink& sink) : options_(options), sink_(sink) {}

  void open(std::string_view element, const XmlAttributes& attributes) override {
    ++depth_;
    if (case_depth_ != 0) {
      if (depth_ == case_depth_ + 1) open_part(element, attributes);
      if (element == "property") read_property(attributes, case_.result.tags);
    } else if (element == "property") {
      read_property(attributes, suites_.back().tags);
    } else if (element == "testsuite" || element == "testsuites") {
      open_suite(attributes);
    } else if (element == "testcase") {
      open_case(attributes);
    } else if (is_failure(element) && depth_ == suites_.back().depth + 1) {
      suites_.back().failed = true;
      open_part(element, attributes);
    }
  }

  void close(std::string_view element) override {
    if (depth_ == part_depth_) {
      close_part(element);
    } else if (depth_ == case_depth_) {
      close_case();
    } else if (depth_ == suites_.back().depth) {
      close_suite();
    }
    --depth_;
  }

  void text(std::string_view text) override {
    if (part_depth_ != 0) part_.append(text);
  }

 private:
  struct Suite {
    int depth = 0;
    std::size_t number = 0;
    std::string name;
    std::string file;
    std::string class_name;
    std::string host;
    std::optional<Instant> started_at;
    std::vector<std::string> tags;
    bool failed = false;
    bool has_cases = false;
  };

  [[nodiscard]] std::string_view file_among(const XmlAttributes& attributes) const {
    for (const auto& name : options_.file_attributes) {
      if (!attributes[name].empty()) return attributes[name];
    }
    return {};
  }

  void open_suite(const XmlAttributes& attributes) {
    Suite suite{.depth = depth_,
                .number = ++suites_seen_,
                .name = std::string(attributes["name"]),
                .file = std::string(file_among(attributes)),
                .class_name = std::string(attributes["classname"]),
                .host = std::string(attributes["hostname"]),
                .started_at = parse_timestamp(attributes["timestamp"])};
    if (!suites_.empty() && suite.file.empty()) suite.file = suites_.back().file;
    if (!suites_.empty() && !suite.started_at) suite.started_at = suites_.back().started_at;
    if (!suite.file.empty()) earlier_file_ = suite.file;
    suites_.push_back(std::move(suite));
  }

  // A suite that failed before it could run a case, as when a class does not load, is one failed case.
  void close_suite() {
    const Suite suite = std::move(suites_.back());
    suites_.pop_back();
    if (!suites_.empty()) suites_.back().has_cases |= suite.has_cases || suite.failed;
    const std::string errors = errors_.take();
    if (!suite.failed || suite.has_cases) return;
    sink_({.suite_number = suite.number,
           .suite = suite.name,
           .file = suite.file,
           .class_name = suite.name,
           .result = {.status = Status::failed, .errors = errors, .started_at = suite.started_at}});
  }

  void open_case(const XmlAttributes& attributes) {
    case_depth_ = depth_;
    Suite& suite = suites_.back();
    suite.has_cases = true;
    errors_ = {};
    const auto file = file_among(attributes);
    const auto class_name = attributes["classname"];
    case_ = {
        .suite_number = suite.number,
        .suite = suite.name,
        .file = file.empty() ? suite.file : std::string(file),
        .earlier_file = file.empty() ? earlier_file_ : "",
        .host = suite.host,
        .class_name = class_name.empty() ? suite.class_name : std::string(class_name),
        .name = std::string(attributes["name"]),
        .result = {.duration = parse_seconds(attributes["time"]), .started_at = suite.started_at, .tags = suite.tags}};
    const auto status = attributes["status"];
    const auto result = attributes["result"];
    if (status == "notrun" || status == "disabled" || status == "skipped" || status == "untested" ||
        result == "skipped" || result == "suppressed") {
      case_.result.status = Status::skipped;
    }
    if (status == "fail" || status == "failed" || status == "error") case_.result.status = Status::failed;
    if (const auto line = parse_integer(attributes["line"]))
      case_.result.data = fmt::format(R"({{"lineNumber":{}}})", *line);
  }

  void close_case() {
    case_depth_ = 0;
    for (auto& errors : attempts_) {
      ReportedCase attempt = case_;
      attempt.result = {.status = Status::retried, .errors = std::move(errors), .started_at = case_.result.started_at};
      sink_(std::move(attempt));
    }
    attempts_.clear();
    case_.result.output = output_.take();
    case_.result.errors = errors_.take();
    // pytest leaves a nameless case behind when it is interrupted.
    const bool placeholder = case_.name.empty() && case_.class_name.empty() && case_.result.status == Status::passed;
    if (!placeholder) sink_(std::exchange(case_, {}));
  }

  void open_part(std::string_view element, const XmlAttributes& attributes) {
    part_depth_ = depth_;
    message_ = attributes["message"];
    Status& status = case_.result.status;
    if (element == "skipped" && status != Status::failed) status = Status::skipped;
    if (is_failure(element) || (element == "skipped" && ctest_could_not_start(message_))) status = Status::failed;
  }

  void close_part(std::string_view element) {
    part_depth_ = 0;
    std::string text = part_.take();
    if (text.empty() && !message_.empty()) text = message_ + "\n";
    if (element == "system-out") output_.append(text);
    if (is_attempt(element)) attempts_.push_back(clipped(text));
    if (text.empty() || !(is_failure(element) || element == "skipped" || element == "system-err")) return;
    if (!errors_.empty()) errors_.append("\n");
    errors_.append(text);
  }

  const ReadOptions& options_;
  const CaseSink& sink_;
  std::vector<Suite> suites_;
  std::size_t suites_seen_ = 0;
  std::string earlier_file_;
  int depth_ = 0;
  int case_depth_ = 0;  // 0 outside a case.
  int part_depth_ = 0;  // 0 outside a child of a case.
  ReportedCase case_;
  std::vector<std::string> attempts_;
  std::string message_;
  ClippedText part_;
  ClippedText output_;
  ClippedText errors_;
};

}  // namespace

std::unique_ptr<XmlHandler> junit_handler(const ReadOptions& options, const CaseSink& sink) {
  return std::make_unique<JUnitHandler>(options, sink);
}

}  // namespace smart_tests
