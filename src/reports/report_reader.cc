#include "reports/report_reader.h"

#include <array>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "base/unicode.h"
#include "reports/causes.h"
#include "reports/formats.h"
#include "system/files.h"

namespace smart_tests {

namespace {

std::unique_ptr<XmlHandler> handler_for(std::string_view root, const ReadOptions& options, const CaseSink& sink) {
  if (root == "testsuites" || root == "testsuite") return junit_handler(options, sink);
  if (root == "test-run" || root == "test-results" || root == "test-suite") return nunit_handler(sink);
  if (root == "assemblies" || root == "assembly") return xunit_handler(sink);
  if (root == "TestRun") return trx_handler(sink);
  if (root == "Site") return ctest_handler(sink);
  if (root == "robot") return robot_handler(sink);
  if (root == "Result") return cts_handler(sink);
  return nullptr;
}

void read_xml_report(const std::string& path, std::string_view start, std::FILE* rest, const ReadOptions& options,
                     const CaseSink& sink) {
  bool is_known = true;
  try {
    read_xml(path, start, rest, [&](std::string_view root) {
      auto handler = handler_for(root, options, sink);
      is_known = handler != nullptr;
      if (!is_known) throw Error("<{}> is not the root of a test report in any format that smart-tests reads", root);
      return handler;
    });
  } catch (const Error& error) {
    if (is_known) throw;
    throw NotAReport("{}", error.what());
  }
}

void read_json_file(const std::string& path, std::string_view start, std::FILE* rest, const ReadOptions& options,
                    const CaseSink& sink) {
  check_text_size(path);
  const std::string bytes = std::string(start) + read_bytes(rest, path);
  try {
    read_json_report(decode_text(bytes), options, sink);
  } catch (const NotAReport& error) {
    throw NotAReport("{}: {}", path, error.what());
  } catch (const Error& error) {
    throw Error("{}: {}", path, error.what());
  }
}

}  // namespace

std::string read_report(const std::string& path, const ReadOptions& options, const CaseSink& take_case,
                        const CaseSink& take_timing) {
  std::string stopped_early;
  const CaseSink sink = [&](ReportedCase reported) {
    CaseResult& result = reported.result;
    if (!reported.stopped_early.empty()) {
      stopped_early = before_first(trim(reported.stopped_early), "\n");
      return;
    }
    if (reported.load || reported.busy != 0 || reported.cached != 0) {
      if (take_timing) take_timing(std::move(reported));
      return;
    }
    if (result.status != Status::passed)
      result.cause = cause_in_words(result.path.empty() ? reported.name : result.path.name_of("testcase"), result);
    take_case(std::move(reported));
  };
  const File file = open_for_reading(path);
  std::array<char, 4096> buffer{};
  const std::string_view start(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
  // The first character tells the format, after white space, a byte order mark and the zero bytes of UTF-16.
  const auto first = start.find_first_not_of(std::string_view(" \t\r\n\xef\xbb\xbf\xfe\xff\0", 10));
  if (first == std::string_view::npos) throw Error("{}: the report is empty", path);

  if (start[first] == '<') {
    read_xml_report(path, start, file.get(), options, sink);
  } else {
    read_json_file(path, start, file.get(), options, sink);
  }
  return stopped_early;
}

Status status_named(std::string_view word) {
  constexpr std::array k_passes{"pass", "passed", "success", "completed", "passedbutrunaborted", "warning"};
  constexpr std::array k_skips{"skip",     "skipped", "pending",      "todo",         "disabled",
                               "excluded", "ignored", "inconclusive", "notexecuted",  "notrunnable",
                               "notrun",   "not run", "not_run",      "not_executed", "assumption_failure"};
  const std::string plain = lower(word);
  if (contains(k_passes, plain)) return Status::passed;
  return contains(k_skips, plain) ? Status::skipped : Status::failed;
}

}  // namespace smart_tests
