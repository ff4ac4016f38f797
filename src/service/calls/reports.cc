#include "service/calls/reports.h"

#include <algorithm>

#include "base/text.h"

namespace smart_tests {

std::string BuildReport::place_of(const JudgedCase& each) const {
  std::vector<std::string> parts;
  for (const auto& run : runs) {
    if (run.suite != each.suite || run.flavor != each.flavor) continue;
    if (runs.size() > 1) parts.push_back(run.label());
    // The bins that share a session cannot be told apart by it.
    if (run.jobs.size() > 1 && std::ranges::count(run.jobs, each.session, &BuildJob::session) == 1)
      parts.push_back(std::ranges::find(run.jobs, each.session, &BuildJob::session)->name);
  }
  return join(parts, ", ");
}

}  // namespace smart_tests
