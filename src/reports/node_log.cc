#include <algorithm>
#include <map>

#include "base/text.h"
#include "reports/file_spans.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

// Collects the events of one test file's process.
class TestFile {
 public:
  void take(const std::string& type, const Json& event) {
    if (type == "unreached") {
      is_unreached_ = true;
    } else if (field(event, "isFile") == true) {
      is_running_ |= type == "dequeue";
      if (type == "complete") ending_ = event;
    } else if (field(event, "isFileHook") == true) {
      has_stray_error_ = true;
      if (type == "fail") errors_.append_line(text_in(event, "errors"));
    } else if (type == "start") {
      open_.resize(depth_of(event));
      open_.push_back({.title = text_in(event, "name")});
    } else if (type == "pass" || type == "fail") {
      add_result(event);
    } else if (type == "stderr") {
      errors_.append(text_in(event, "message"));
    } else if (type == "diagnostic" && text_in(event, "message").contains("asynchronous activity")) {
      has_stray_error_ = true;
      errors_.append_line(text_in(event, "message"));
    }
  }

  void report(const std::string& file, bool has_run_ended, FileSpans& spans, const CaseSink& sink) {
    if (is_unreached_) {
      sink({.stopped_early = "it stops at a failure, as --fail-fast says"});
      return;
    }
    const auto duration = duration_in(ending_, "duration", 1000);
    // A file without cases has a result of its own, with the whole time of its process.
    spans.add_case(file, cases_.empty() ? duration : time_in_cases_);
    for (auto& reported : cases_) {
      reported.file = file;
      sink(reported);
    }
    if (ending_.is_null()) {
      if (is_running_) sink({.file = file, .result = {.status = Status::failed, .errors = std::string(k_was_running)}});
    } else if (has_failed_itself()) {
      errors_.append_line(how_it_ended());
      sink({.file = file,
            .result = {.status = Status::failed, .duration = cases_.empty() ? duration : 0, .errors = errors_.take()}});
    } else if (cases_.empty() && has_run_ended) {
      // A file that does not use node:test passes by its exit code. That is certain only if the run has ended, because
      // Node holds back a file's results until the files before it are done.
      sink({.file = file, .result = {.status = Status::passed, .duration = duration}});
    }
  }

 private:
  struct OpenTest {
    std::string title;
    Micros time_in_subtests = 0;
  };

  [[nodiscard]] std::size_t depth_of(const Json& event) const {
    const Json& nesting = field(event, "nesting");
    return nesting.is_number_unsigned() ? std::min(nesting.get<std::size_t>(), open_.size()) : 0;
  }

  void add_result(const Json& event) {
    const std::size_t depth = depth_of(event);
    const Micros inside = depth < open_.size() ? open_[depth].time_in_subtests : 0;
    const Micros whole = duration_in(event, "duration", 1000).value_or(0);
    open_.resize(depth);
    if (depth > 0) open_.back().time_in_subtests += whole;
    // A test that fails only because of its subtests is not counted as failed, since they are cases of their own.
    const std::string failure = text_in(event, "failureType");
    const bool is_skipped = field(event, "isSkipped") == true;
    const bool has_failed = text_in(event, "node") == "fail" && failure != "subtestsFailed" && !is_skipped;
    const bool is_suite = field(event, "isSuite") == true;
    if (is_suite && !has_failed && !is_skipped) return;
    std::vector<std::string> titles;
    std::ranges::transform(open_, std::back_inserter(titles), &OpenTest::title);
    CaseResult result{.status = is_skipped ? Status::skipped : Status::passed,
                      .duration = std::max<Micros>(whole - inside, 0)};
    time_in_cases_ += std::max<Micros>(whole - inside, 0);
    if (has_failed) {
      has_failed_case_ = true;
      result.status = Status::failed;
      result.errors = clipped(text_in(event, "errors"));
      if (failure == "hookFailed" || failure == "cancelledByParent") result.cause = Cause::setup;
      if (is_suite) result.cause = Cause::no_test;
    }
    cases_.push_back({.class_name = join(titles, " "), .name = text_in(event, "name"), .result = std::move(result)});
  }

  // Whether the process failed for more than its failed tests, which explain only an exit code of 1.
  [[nodiscard]] bool has_failed_itself() const {
    return ending_.contains("errors") && (!has_failed_case_ || has_stray_error_ || field(ending_, "exitCode") != 1);
  }

  [[nodiscard]] std::string how_it_ended() const {
    if (const std::string signal = text_in(ending_, "signal"); !signal.empty()) return "It was ended by " + signal;
    const Json& code = field(ending_, "exitCode");
    return code.is_number() ? "It exited with " + json_text(code) : text_in(ending_, "errors");
  }

  std::vector<OpenTest> open_;
  std::vector<ReportedCase> cases_;
  Micros time_in_cases_ = 0;
  ClippedText errors_;
  Json ending_;
  bool is_running_ = false;
  bool is_unreached_ = false;  // Node has run a stand-in for the file, whose events mean nothing.
  bool has_failed_case_ = false;
  bool has_stray_error_ = false;
};

}  // namespace

// Reads the output of the reporter that `smart-tests run` gives to `node --test`.
bool read_node_log(const EventLog& log, const CaseSink& sink) {
  std::map<std::string, TestFile> files;
  FileSpans spans;
  bool finished = false;
  log([&](const Json& event) {
    const std::string type = text_in(event, "node");
    if (type == "begin" || type == "end") {
      finished = type == "end";
    } else if (type == "span") {
      spans.add(text_in(event, "file"), event);
    } else {
      files[text_in(event, "file")].take(type, event);
    }
  });
  for (auto& [name, file] : files) file.report(name, finished, spans, sink);
  spans.report(sink);
  return finished;
}

}  // namespace smart_tests
