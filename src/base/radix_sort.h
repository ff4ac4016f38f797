#pragma once

// A radix sort for items with text keys. This header is slow to compile, so include it only from source files.

#include <boost/sort/spreadsort/string_sort.hpp>
#include <string_view>
#include <vector>

namespace smart_tests {

// Sorts by the bytes of `text_of(item)`. Paths share long prefixes, which a sort by comparisons would read every time.
template <typename Item>
void sort_by_text(std::vector<Item>& items, const auto& text_of) {
  boost::sort::spreadsort::string_sort(
      items.begin(), items.end(),
      [&](const Item& item, std::size_t at) { return static_cast<unsigned char>(text_of(item)[at]); },
      [&](const Item& item) { return text_of(item).size(); },
      [&](const Item& one, const Item& other) { return text_of(one) < text_of(other); });
}

}  // namespace smart_tests
