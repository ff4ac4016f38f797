#include "reports/rspec_times.h"

#include <algorithm>
#include <vector>

#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

// A file that requires so many new libraries is taken to be the first that needs a helper, such as that of Rails.
constexpr std::int64_t k_libraries_of_a_helper = 100;

double time_of_day(const Json& event) {
  const Json& time = field(event, "at");
  return time.is_number() ? time.get<double>() : 0;
}

}  // namespace

void RSpecTimes::note(const std::string& type, const std::string& file, const Json& event) {
  if (type == "load") {
    // The first file to require a helper pays for all the others, and it is another file in each subset.
    const bool has_loaded_helper = field(event, "libraries") >= (loads_.empty() ? 1 : k_libraries_of_a_helper);
    loads_[file] = has_loaded_helper ? std::nullopt : duration_in(event, "run_time", 1);
  }
  if (type == "example_finished" || type == "example_passed")
    examples_ += duration_in(event, "run_time", 1).value_or(0);
  if (type == "example_group_started") ++depth_;
  if (type == "example_group_finished") --depth_;
  if (type == "example_group_started" && depth_ == 1) {
    file_ = file;
    started_at_ = time_of_day(event);
    examples_ = 0;
  }
  if (type == "example_group_finished" && depth_ == 0) {
    const Micros elapsed = micros_from_seconds(time_of_day(event) - started_at_).value_or(0);
    groups_ += elapsed;
    beyond_examples_[file_] += std::max<Micros>(0, elapsed - examples_);
  }
}

// Loading a helper, or a file in which nothing runs, counts as a part of RSpec's start.
void RSpecTimes::report(const CaseSink& sink) const {
  std::vector<Micros> known;
  for (const auto& [file, time] : loads_) {
    if (time) known.push_back(*time);
  }
  std::ranges::sort(known);
  const Micros usual = known.empty() ? 0 : known[(known.size() - 1) / 2];
  Micros busy = groups_;
  for (const auto& [file, hooks] : beyond_examples_) {
    const auto found = loads_.find(file);
    const Micros load = found == loads_.end() ? 0 : found->second.value_or(usual);
    busy += load;
    sink({.file = file, .load = load + hooks});
  }
  if (busy > 0) sink({.busy = busy});
}

}  // namespace smart_tests
