#pragma once

// The server's side of the table of calls: it decodes a call's arguments, runs the call, and encodes the result.

#include "service/service.h"

namespace smart_tests {

// A use case as our own client calls it: POST to native/NAME, with a JSON list of its arguments.
struct NativeCall {
  std::string name;
  Scope scope = Scope::read;
  bool is_upload = false;
  std::function<std::string(Service&, std::string_view arguments)> answer;
};

// Every call except `export` and `import`, which carry history files.
const std::vector<NativeCall>& native_calls();

ExportFilter export_filter_from(std::string_view arguments);
std::string import_answer(const ImportCounts& counts);

}  // namespace smart_tests
