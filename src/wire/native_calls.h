#pragma once

#include "service/service.h"

namespace smart_tests {

// A use case as our own client calls it: POST to native/NAME, with a JSON list of its arguments.
struct NativeCall {
  std::string name;
  Scope scope = Scope::read;
  std::function<std::string(Service&, std::string_view arguments)> answer;
};

// All but `export` and `import`, which carry history files.
const std::vector<NativeCall>& native_calls();

ExportFilter export_filter_from(std::string_view arguments);
std::string import_answer(const ImportCounts& counts);

}  // namespace smart_tests
