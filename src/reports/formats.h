#pragma once

// The reader of each report format, for report_reader.cc to choose from. Each is defined in the file of its name, and
// throws Error for a broken report.

#include <memory>

#include "domain/json.h"
#include "reports/report_reader.h"
#include "reports/xml_reader.h"

namespace smart_tests {

std::unique_ptr<XmlHandler> ctest_handler(const CaseSink& sink);
std::unique_ptr<XmlHandler> cts_handler(const CaseSink& sink);
std::unique_ptr<XmlHandler> junit_handler(const ReadOptions& options, const CaseSink& sink);
std::unique_ptr<XmlHandler> nunit_handler(const CaseSink& sink);
std::unique_ptr<XmlHandler> robot_handler(const CaseSink& sink);
std::unique_ptr<XmlHandler> trx_handler(const CaseSink& sink);
std::unique_ptr<XmlHandler> xunit_handler(const CaseSink& sink);

// These formats are one JSON document.
void read_cucumber_json(const Json& report, const CaseSink& sink);
void read_jasmine_json(const Json& report, const CaseSink& sink);
void read_jest_json(const Json& report, const CaseSink& sink);
void read_karma_json(const Json& report, const CaseSink& sink);
void read_googletest_json(const Json& report, const CaseSink& sink);
void read_mocha_json(const Json& report, const CaseSink& sink);
void read_playwright_json(const Json& report, const CaseSink& sink);
void read_raw_json(const Json& report, const CaseSink& sink);
void read_rspec_json(const Json& report, const CaseSink& sink);

// A log has a JSON object on each line. Its reader returns whether the log is complete.
using EventLog = std::function<void(const std::function<void(const Json&)>&)>;
bool read_flutter_log(const EventLog& log, const CaseSink& sink);
bool read_jest_log(const EventLog& log, const CaseSink& sink);
bool read_mocha_log(const EventLog& log, const CaseSink& sink);
bool read_node_log(const EventLog& log, const CaseSink& sink);
bool read_playwright_log(const EventLog& log, const CaseSink& sink);
bool read_go_log(const EventLog& log, const CaseSink& sink);
bool read_pytest_log(const EventLog& log, const CaseSink& sink);
bool read_rspec_log(const EventLog& log, const CaseSink& sink);

// Detects the format of a text that is not XML, and reads it.
void read_json_report(std::string_view text, const ReadOptions& options, const CaseSink& sink);

// CTest writes a test that it could not start as "not run", though it fails the run for it.
bool ctest_could_not_start(std::string_view completion);

}  // namespace smart_tests
