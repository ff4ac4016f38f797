#include "service/calls/selection.h"

#include "base/digest.h"

namespace smart_tests {

std::string digest_of_list(const SubsetRequest& request) {
  Digest digest;
  for (const auto& candidate : request.candidates) digest.add(candidate.text());
  for (const auto& dependency : request.dependencies) digest.add(dependency.test.text()).add(dependency.needs.text());
  return digest.hex();
}

}  // namespace smart_tests
