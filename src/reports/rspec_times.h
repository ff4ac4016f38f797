#pragma once

// Works out from the log of our RSpec plugin what each file costs besides its examples, and how long RSpec was busy.

#include <map>

#include "domain/json.h"
#include "reports/report_reader.h"

namespace smart_tests {

class RSpecTimes {
 public:
  void note(const std::string& type, const std::string& file, const Json& event);
  void report(const CaseSink& sink) const;

 private:
  // The time to load each file. It is not known of one that has loaded the project too.
  std::map<std::string, std::optional<Micros>> loads_;
  std::map<std::string, Micros> beyond_examples_;  // Mostly the hooks of contexts. It has the files that have run.
  std::string file_;                               // That of the outermost group that is running.
  double started_at_ = 0;
  Micros examples_ = 0;
  int depth_ = 0;
  Micros groups_ = 0;
};

}  // namespace smart_tests
