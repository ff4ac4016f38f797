#pragma once

#include <cstdint>
#include <vector>

#include "base/digest.h"
#include "base/hash_index.h"
#include "predict/feature_row.h"

namespace smart_tests {

// What `Work` makes of a row, worked out once for each. In a large suite most tests look like many others.
template <typename Work>
class RowCache {
 public:
  using Value = std::invoke_result_t<Work, const FeatureRow&>;

  explicit RowCache(Work work) : work_(std::move(work)) {}

  Value operator()(const FeatureRow& row) {
    const auto hash = stable_hash({reinterpret_cast<const char*>(row.levels.data()), row.levels.size()});
    const auto is_it = [&](std::uint32_t number) { return known_[number].first.levels == row.levels; };
    if (const auto number = index_.find(hash, is_it)) return known_[*number].second;
    if (known_.size() == k_most_rows) return work_(row);
    index_.add(hash, static_cast<std::uint32_t>(known_.size()));
    return known_.emplace_back(row, work_(row)).second;
  }

 private:
  static constexpr std::size_t k_most_rows = 50'000;

  Work work_;
  std::vector<std::pair<FeatureRow, Value>> known_;
  HashIndex index_;
};

}  // namespace smart_tests
