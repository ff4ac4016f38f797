#pragma once

// What `doctor` examines: the checkout, the outbox, and the latest builds in the store.

#include "execute/context.h"
#include "health/diagnosis.h"

namespace smart_tests {

struct Checkup {
  std::vector<Finding> findings;
  std::vector<ModelReport> models;
};

Checkup check_up(Context& context);

}  // namespace smart_tests
