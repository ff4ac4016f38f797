#include "wire/query_json.h"

#include <nlohmann/json.hpp>

#include "domain/json.h"

namespace smart_tests {

std::string_view status_word(Status status) {
  return std::array{"SUCCESS", "FAILURE", "SKIP", "FAILURE"}.at(static_cast<std::size_t>(status));
}

std::string stats_json(const StatsQuestion& question, const SessionStats& stats) {
  return json_text(
      {{"averageDurationSeconds", stats.count == 0 ? 0 : seconds_of(stats.time) / static_cast<double>(stats.count)},
       {"count", stats.count},
       {"days", question.days}});
}

}  // namespace smart_tests
