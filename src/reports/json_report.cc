#include "base/error.h"
#include "base/text.h"
#include "reports/formats.h"
#include "reports/json_fields.h"

namespace smart_tests {
namespace {

using LogReader = bool (*)(const EventLog&, const CaseSink&);

// Build tools write their own lines among the events.
bool is_event(std::string_view line) {
  return line.starts_with("{\"");
}

LogReader reader_of_log(std::string_view text) {
  const auto start = is_event(text) ? 0 : text.find("\n{\"");
  if (start == std::string_view::npos) return nullptr;
  const auto line = before_first(trim(text.substr(start, 1 << 20)), "\n");
  if (!Json::accept(line)) return nullptr;
  const Json event = parse_json(line);
  if (event.contains("Action")) return read_go_log;
  if (event.contains("jest")) return read_jest_log;
  if (event.contains("mocha")) return read_mocha_log;
  if (event.contains("node")) return read_node_log;
  if (event.contains("playwright")) return read_playwright_log;
  if (event.contains("$report_type")) return read_pytest_log;
  if (event.contains("rspec")) return read_rspec_log;
  return event.contains("type") && event.contains("time") ? read_flutter_log : nullptr;
}

void read_log(std::string_view text, LogReader reader, const ReadOptions& options, const CaseSink& sink) {
  const auto lines = lines_of(text);
  const EventLog log = [&](const auto& take) {
    for (std::size_t n = 0; n < lines.size(); ++n) {
      const bool cut_off = options.interrupted && n + 1 == lines.size() && !Json::accept(lines[n]);
      if (is_event(lines[n]) && !cut_off) about(fmt::format("line {}", n + 1), [&] { take(parse_json(lines[n])); });
      // Before Go 1.24, a package that does not compile has only this plain line.
      if (reader == read_go_log && lines[n].starts_with("FAIL\t") && lines[n].ends_with(" failed]"))
        take({{"Action", "fail"}, {"Package", before_first(lines[n].substr(5), " ")}, {"Output", lines[n]}});
    }
  };
  if (reader(log, sink)) return;
  if (!options.interrupted) throw Error("line {}: the log ends before its run does", lines.size());
  sink({.stopped_early = "its log ends before its run does"});
}

auto reader_of_document(const Json& report) {
  if (report.is_array() &&
      (report.empty() || report.front().contains("keyword") || report.front().contains("elements")))
    return read_cucumber_json;
  if (report.contains("testCases")) return read_raw_json;
  if (report.contains("config") && report.contains("suites")) return read_playwright_json;
  if (report.contains("testsuites") && report.contains("tests")) return read_googletest_json;
  if (report.contains("testResults")) return read_jest_json;
  if (report.contains("examples") && report.contains("summary")) return read_rspec_json;
  if (report.contains("stats") && report.contains("passes")) return read_mocha_json;
  if (field(report, "result").is_object()) return read_karma_json;
  if (report.is_object() && std::ranges::any_of(report, [](const Json& suite) { return suite.contains("specs"); }))
    return read_jasmine_json;
  throw NotAReport("line 1: this JSON is not a test report in any format that smart-tests reads");
}

}  // namespace

void read_json_report(std::string_view text, const ReadOptions& options, const CaseSink& sink) {
  if (const LogReader reader = reader_of_log(text)) {
    read_log(text, reader, options, sink);
  } else if (trim(text).starts_with('{') || trim(text).starts_with('[')) {
    const Json report = parse_json(text);
    reader_of_document(report)(report, sink);
  } else {
    throw Error("line 1: not a test report: it is neither XML nor JSON");
  }
}

}  // namespace smart_tests
