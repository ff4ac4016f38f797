#include "reports/report_reader.h"

#include <array>

#include "base/error.h"
#include "base/unicode.h"
#include "reports/formats.h"
#include "system/files.h"

namespace smart_tests {

void read_report(const std::string& path, const ReadOptions& options, const CaseSink& sink) {
  const File file = open_for_reading(path);
  std::array<char, 4096> buffer{};
  const std::string_view start(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
  // Past white space, a byte order mark, and the zero bytes of UTF-16.
  const auto first = start.find_first_not_of(std::string_view(" \t\r\n\xef\xbb\xbf\xfe\xff\0", 10));
  if (first == std::string_view::npos) throw Error("{}: the report is empty", path);

  if (start[first] == '{') {
    const std::string bytes = std::string(start) + read_bytes(file.get(), path);
    about(path, [&] { read_raw_json(decode_text(bytes), sink); });
  } else if (start[first] == '<') {
    read_xml(path, start, file.get(), [&](std::string_view root) {
      if (root == "testsuites" || root == "testsuite") return junit_handler(options, sink);
      if (root == "Site") return ctest_handler(sink);
      throw Error("<{}> is not the root of a JUnit or CTest report", root);
    });
  } else {
    throw Error("{}: not a test report: it is neither XML nor JSON", path);
  }
}

}  // namespace smart_tests
