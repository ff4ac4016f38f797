#include "domain/kept_output.h"

#include "base/error.h"

namespace smart_tests {

KeptOutput parse_kept_output(std::string_view word) {
  if (word == "failures") return KeptOutput::failures;
  if (word == "all") return KeptOutput::all;
  if (word == "none") return KeptOutput::none;
  throw Error(R"(it must be "failures", "all" or "none")");
}

}  // namespace smart_tests
