#include "fuzz.h"
#include "runners/lcov_records.h"

void smart_tests::fuzz(std::string_view input) {
  unless_refused([&] { read_lcov(input, [](const LcovRecord& record) { require(!record.source.empty()); }); });
}
