#pragma once

#include <memory>
#include <string_view>

#include "reports/report_reader.h"
#include "reports/xml_reader.h"

namespace smart_tests {

std::unique_ptr<XmlHandler> junit_handler(const ReadOptions& options, const CaseSink& sink);

// CTest's own Test.xml.
std::unique_ptr<XmlHandler> ctest_handler(const CaseSink& sink);

// `{"testCases": [...]}`.
void read_raw_json(std::string_view text, const CaseSink& sink);

// CTest writes a test that it could not start as "not run", though it fails the run for it.
bool ctest_could_not_start(std::string_view completion);

}  // namespace smart_tests
