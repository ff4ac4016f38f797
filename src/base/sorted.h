#pragma once

// Small helpers for vectors, above all for sorted vectors that serve as sets.

#include <algorithm>
#include <vector>

namespace smart_tests {

template <typename Item>
void sort_unique(std::vector<Item>& items) {
  if (!std::is_sorted(items.begin(), items.end())) std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

bool sorted_contains(const auto& items, const auto& item) {
  return std::binary_search(items.begin(), items.end(), item);
}

bool contains(const auto& items, const auto& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

// Keeps only the last `count` items.
template <typename Item>
void keep_last(std::vector<Item>& items, std::size_t count) {
  if (items.size() > count) items.erase(items.begin(), items.end() - static_cast<std::ptrdiff_t>(count));
}

}  // namespace smart_tests
