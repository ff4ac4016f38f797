#include "base/portable_math.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace smart_tests {

double portable_exp(double x) {
  x = std::clamp(x, -700.0, 700.0);
  const double twos = std::floor((x / std::numbers::ln2) + 0.5);
  const double rest = x - (twos * std::numbers::ln2);
  double sum = 1;
  for (int term = 10; term > 0; --term) sum = 1 + (sum * rest / term);
  return std::ldexp(sum, static_cast<int>(twos));
}

double portable_log(double x) {
  int twos = 0;
  const double mantissa = std::frexp(x, &twos);
  const double z = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int term = 21; term > 0; term -= 2) sum = (1.0 / term) + (sum * z * z);
  return (2 * z * sum) + (twos * std::numbers::ln2);
}

}  // namespace smart_tests
