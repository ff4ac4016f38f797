#pragma once

// Divides work among bins so that they take equally long, and so that few loads are paid for in more than one bin.

#include <span>
#include <vector>

#include "domain/costs.h"

namespace smart_tests {

// A test, or several that must stay together.
struct BinItem {
  Micros time = 0;
  LoadNumber load = 0;
};

// Returns each item's bin, counting from 0. The longest file goes first, into the bin with the least time. A file is
// divided only if it overfills that bin, and its rest takes longer than loading it again. No bin is empty if there are
// enough items that take time.
std::vector<std::size_t> balance(std::span<const BinItem> items, std::span<const SharedLoad> loads, std::size_t bins);

}  // namespace smart_tests
