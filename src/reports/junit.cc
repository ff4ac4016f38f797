#include <fmt/core.h>

#include <utility>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/causes.h"
#include "reports/formats.h"
#include "reports/googletest_times.h"
#include "reports/report_values.h"
#include "reports/suite_spans.h"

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
    bool failed = false;           // It has a failure of its own, outside its cases.
    bool counts_failures = false;  // Its attributes say that something failed.
    bool shows_failures = false;   // A case or a suite in it has failed.
    std::string errors;
    std::optional<Micros> time;
    Micros time_of_cases = 0;
    bool has_cases = false;
    bool has_suites = false;
    bool is_whole_run = false;  // It holds all cases of a runner that has no suite for each class or file.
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
                .started_at = parse_timestamp(attributes["timestamp"]),
                .counts_failures = parse_integer(attributes["failures"]) > 0 || parse_integer(attributes["errors"]) > 0,
                .time = parse_seconds(attributes["time"])};
    if (!suites_.empty()) suites_.back().has_suites = true;
    suite.is_whole_run = suite.file.empty() && contains(std::array{"", "pytest", "rspec", "nosetests"}, suite.name);
    if (!suites_.empty() && suite.file.empty()) suite.file = suites_.back().file;
    if (!suites_.empty() && !suite.started_at) suite.started_at = suites_.back().started_at;
    if (!suite.file.empty()) earlier_file_ = suite.file;
    suites_.push_back(std::move(suite));
  }

  // A suite that failed by itself, as when a class does not load or a hook throws, is one failed case.
  void close_suite() {
    const Suite suite = std::move(suites_.back());
    suites_.pop_back();
    const bool failed = suite.failed || (suite.counts_failures && !suite.shows_failures);
    if (!suites_.empty()) suites_.back().shows_failures |= failed || suite.shows_failures;
    note_times(suite);
    if (!failed) return;
    const std::string errors = suite.failed ? suite.errors : "The suite counts a failure that none of its cases shows";
    sink_({.suite_number = suite.number,
           .suite = suite.name,
           .file = suite.file,
           .class_name = suite.name,
           .result = {
               .status = Status::failed, .cause = Cause::no_test, .errors = errors, .started_at = suite.started_at}});
  }

  // What a suite takes beyond its cases is the time to load and set up their class or file. pytest has one suite for
  // the whole run, whose time tells only how long the runner was busy.
  void note_times(const Suite& suite) {
    if (const Suite& root = suites_.empty() ? suite : suites_.front(); root.has_suites && root.name == "AllTests") {
      if (suite.has_cases) googletest_.add(suite.name, suite.started_at, suite.time);
      if (suites_.empty()) googletest_.report(sink_);
      return;
    }
    if (suite.time && suite.has_cases && !suite.has_suites) {
      if (!suite.is_whole_run && *suite.time > suite.time_of_cases)
        sink_({.suite_number = suite.number, .load = *suite.time - suite.time_of_cases});
      has_whole_run_ |= suite.is_whole_run;
      last_time_ = *suite.time;
      spans_.add(suite.started_at, *suite.time);
    }
    if (!suites_.empty()) return;
    if (const Micros busy = spans_.count() == 1 && has_whole_run_ ? last_time_ : spans_.covered(); busy > 0)
      sink_({.busy = busy});
  }

  void open_case(const XmlAttributes& attributes) {
    case_depth_ = depth_;
    Suite& suite = suites_.back();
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
    suite.has_cases = true;
    suite.time_of_cases += case_.result.duration.value_or(0);
    const std::string status = lower(attributes["status"]);
    const auto result = attributes["result"];
    if (status == "notrun" || status == "disabled" || status == "skipped" || status == "untested" ||
        result == "skipped" || result == "suppressed") {
      case_.result.status = Status::skipped;
    }
    if (status == "fail" || status == "failed" || status == "error") case_.result.status = Status::failed;
    is_from_ctest_ = status == "fail";
    // GoogleTest reports a test that --gtest_fail_fast kept from running as skipped at the test's own line, so that
    // location is kept to compare with the skip's message.
    test_location_ = result == "skipped" ? fmt::format("{}:{}", attributes["file"], attributes["line"]) : "";
    if (const auto line = parse_integer(attributes["line"]))
      case_.result.data = fmt::format(R"({{"lineNumber":{}}})", *line);
  }

  void close_case() {
    case_depth_ = 0;
    suites_.back().shows_failures |= case_.result.status == Status::failed || !attempts_.empty();
    for (auto& errors : attempts_) {
      ReportedCase attempt = case_;
      attempt.result = {.status = Status::retried, .errors = std::move(errors), .started_at = case_.result.started_at};
      sink_(std::move(attempt));
    }
    attempts_.clear();
    case_.result.output = output_.take();
    // CTest's message is at most a word such as "Timeout", so why a test has failed is in what it printed.
    if (is_from_ctest_) errors_.append_line(case_.result.output);
    case_.result.errors = errors_.take();
    // pytest leaves a nameless case behind when it is interrupted.
    const bool placeholder = case_.name.empty() && case_.class_name.empty() && case_.result.status == Status::passed;
    if (placeholder) case_.stopped_early = "it was interrupted";
    sink_(std::exchange(case_, {}));
  }

  void open_part(std::string_view element, const XmlAttributes& attributes) {
    part_depth_ = depth_;
    message_ = attributes["message"];
    if (case_depth_ == 0) return;
    CaseResult& result = case_.result;
    if (element == "skipped" && result.status != Status::failed) {
      result.status = Status::skipped;
      if (!test_location_.empty() && trim(message_) == test_location_) result.cause = Cause::another_failure;
    }
    if (!is_failure(element) && !(element == "skipped" && ctest_could_not_start(message_))) return;
    result.status = Status::failed;
    // pytest names the phase only in the message, which the text replaces.
    if (result.cause == Cause::another_failure) result.cause = Cause::test;
    result.cause = cause_in_words("", {.status = Status::failed, .cause = result.cause, .errors = message_});
  }

  void close_part(std::string_view element) {
    part_depth_ = 0;
    std::string text = part_.take();
    // XCTest's text is only the place of the failure.
    if (!trim(text).contains(' ') && !text.contains(message_)) text = message_ + "\n" + text;
    if (case_depth_ == 0) {
      suites_.back().errors = clipped(suites_.back().errors + text);
      return;
    }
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
  bool has_whole_run_ = false;
  Micros last_time_ = 0;
  SuiteSpans spans_;
  GoogleTestTimes googletest_;
  std::string earlier_file_;
  int depth_ = 0;
  int case_depth_ = 0;  // 0 outside a case.
  int part_depth_ = 0;  // 0 outside a child of a case.
  ReportedCase case_;
  std::vector<std::string> attempts_;
  std::string message_;
  std::string test_location_;
  bool is_from_ctest_ = false;
  ClippedText part_;
  ClippedText output_;
  ClippedText errors_;
};

}  // namespace

std::unique_ptr<XmlHandler> junit_handler(const ReadOptions& options, const CaseSink& sink) {
  return std::make_unique<JUnitHandler>(options, sink);
}

}  // namespace smart_tests
