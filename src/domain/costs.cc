#include "domain/costs.h"

namespace smart_tests {

Micros PaidLoads::due(LoadNumber load) const {
  Micros time = 0;
  for (; load != 0 && !is_paid_.at(load - 1); load = loads_[load - 1].outer) time += loads_[load - 1].time;
  return time;
}

Micros PaidLoads::pay(LoadNumber load) {
  const Micros time = due(load);
  for (; load != 0; load = loads_[load - 1].outer) is_paid_[load - 1] = true;
  return time;
}

}  // namespace smart_tests
