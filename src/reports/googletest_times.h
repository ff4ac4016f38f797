#pragma once

// Finds the time of GoogleTest's SetUpTestSuite. A suite's own time leaves it out, so it shows only as the gap between
// the end of the suite before and this one's timestamp. The gap also holds the TearDownTestSuite of the one before.

#include <vector>

#include "reports/report_reader.h"

namespace smart_tests {

class GoogleTestTimes {
 public:
  void add(const std::string& suite, std::optional<Instant> started_at, std::optional<Micros> time);
  // The first suite gets no load, since its set-up cannot be told from that of the whole program.
  void report(const CaseSink& sink);

 private:
  struct Suite {
    std::string name;
    Micros start = 0;
    Micros end = 0;
  };

  std::vector<Suite> suites_;
};

}  // namespace smart_tests
