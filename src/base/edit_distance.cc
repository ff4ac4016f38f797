#include "base/edit_distance.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace smart_tests {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t n = 1; n < row.size(); ++n) {
      diagonal =
          std::exchange(row[n], std::min({row[n] + 1, row[n - 1] + 1, diagonal + (letter == to[n - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace smart_tests
