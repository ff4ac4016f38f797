#include "health/job_names.h"

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

std::string job_name(const Session& session, const Subset* subset, std::size_t number) {
  const CiJob& job = subset != nullptr && !subset->job.name.empty() ? subset->job : session.job;
  const auto bin = subset != nullptr && subset->bin ? subset->bin : session.bin;
  std::vector<std::string> parts;
  if (!job.name.empty()) parts.push_back(job.name);
  if (bin) parts.push_back(fmt::format("bin {}/{}", bin->number, bin->count));
  if (subset != nullptr && !subset->queue.empty()) parts.push_back(fmt::format("worker {}", number));
  return parts.empty() ? fmt::format("job {}", number) : join(parts, ", ");
}

}  // namespace smart_tests
