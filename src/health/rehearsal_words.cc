#include "health/rehearsal_words.h"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "base/text.h"

namespace smart_tests {

std::string describe_faults(const RehearsalReport& report) {
  const std::string date = format_timestamp(report.time).substr(0, 10);
  if (report.age >= 1) return fmt::format("The rehearsals of {} no longer fit the suite, and are not used.", date);
  constexpr std::array<std::pair<const char*, const char*>, k_fault_kinds> k_names{
      {{"commit", " without the edits to tests"},
       {"commit", " undone"},
       {"part", " of a commit undone"},
       {"mutation", ""}}};
  std::vector<std::string> kinds;
  for (std::size_t kind = 0; kind < std::min(k_fault_kinds, report.breaking.size()); ++kind) {
    const auto [noun, rest] = k_names.at(kind);
    if (report.breaking[kind] > 0) kinds.push_back(counted(report.breaking[kind], noun) + rest);
  }
  std::string text = fmt::format("Of {} up to {}, {} broke a test{}{}.", counted(report.tried, "rehearsed fault"), date,
                                 std::accumulate(report.breaking.begin(), report.breaking.end(), std::size_t{0}),
                                 kinds.empty() ? "" : ": ", join(kinds, ", "));
  if (report.fitted_on == 0) return text;
  return fmt::format("{} {} of them set no cut, but the powers of traces ({:.2f}) and of each case's text ({:.2f}).",
                     text, report.fitted_on, report.powers.execution, report.powers.similarity);
}

std::string describe_basis(const RehearsalReport::Promise& promise) {
  if (promise.is_replaced) return "real breaks, which have taken over";
  if (promise.faults == 0) return fmt::format("too few faults: it needs {}", promise.faults_needed);
  return counted(promise.faults, "rehearsed fault") +
         (promise.easiest_kind == FaultKind::mutation ? ", mutations among them" : "");
}

std::string describe_real_breaks(const RehearsalReport::Promise& promise) {
  if (promise.faults == 0) return "-";
  if (promise.real_breaks == 0) return "none yet";
  return fmt::format("caught {} of {}{}", promise.real_breaks - promise.real_misses, promise.real_breaks,
                     promise.real_misses > 0 ? ", and widened" : "");
}

}  // namespace smart_tests
