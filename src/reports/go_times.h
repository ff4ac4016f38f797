#pragma once

// Works out from the events of `go test -json` what each package costs besides its tests, and how long Go was busy.

#include <map>

#include "domain/json.h"
#include "reports/report_reader.h"

namespace smart_tests {

class GoTimes {
 public:
  void note(const Json& event);
  // Whether Go has replayed the package's results, so that they took no time.
  [[nodiscard]] bool is_cached(const std::string& package) const;
  void report(const CaseSink& sink) const;

 private:
  // These are of the package's first run in the log. Times of day are 0 if the events have none.
  struct Package {
    Micros time_of_tests = 0;
    Micros first_test_at = 0;
    Micros last_test_at = 0;
    Micros ended_at = 0;
    Micros elapsed = 0;
    bool has_tests = false;
    bool has_parallel_tests = false;
    bool has_ended = false;
    bool is_cached = false;

    [[nodiscard]] Micros time_beyond_tests() const;
  };

  std::map<std::string, Package> packages_;
};

}  // namespace smart_tests
