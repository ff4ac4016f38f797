#pragma once

// A fast map from test paths to positions in a list. It also serves as a set of paths.

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "domain/test_path.h"

namespace smart_tests {

// The index is an array by path id, so a look-up neither hashes nor compares any text. It holds only the ids, so the
// paths must be kept alive elsewhere.
class PathIndex {
 public:
  PathIndex() = default;
  // If a path occurs several times, its first position is kept.
  explicit PathIndex(std::span<const TestPath> paths) {
    for (std::uint32_t n = 0; n < paths.size(); ++n) add(paths[n], n);
  }

  // Returns false, and changes nothing, if the path is already in the index.
  bool add(const TestPath& path, std::uint32_t position = 0) {
    const std::size_t page = path.id() / k_page_size;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (pages_[page].empty()) pages_[page].resize(k_page_size);
    std::uint32_t& slot = pages_[page][path.id() % k_page_size];
    if (slot != 0) return false;
    slot = position + 1;
    depths_ |= std::uint64_t{1} << std::min<std::size_t>(path.depth(), k_deepest);
    return true;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(const TestPath& path) const {
    const std::size_t page = path.id() / k_page_size;
    const std::uint32_t slot =
        page < pages_.size() && !pages_[page].empty() ? pages_[page][path.id() % k_page_size] : 0;
    return slot == 0 ? std::nullopt : std::optional(slot - 1);
  }
  [[nodiscard]] bool contains(const TestPath& path) const { return find(path).has_value(); }

  // Calls `take` with the position of each path that is `result` or holds it, the shallowest first.
  void for_each_holder(const TestPath& result, const auto& take) const {
    for (std::size_t depth = 1; depth <= result.depth(); ++depth) {
      if ((depths_ >> std::min(depth, k_deepest) & 1) == 0) continue;
      const TestPath holder = depth == result.depth() ? result : TestPath::if_known(result.prefix(depth));
      if (const auto position = holder.empty() ? std::nullopt : find(holder)) take(*position);
    }
  }
  [[nodiscard]] bool holds(const TestPath& result) const {
    bool is_held = false;
    for_each_holder(result, [&](std::uint32_t /*position*/) { is_held = true; });
    return is_held;
  }

 private:
  // The array is allocated in pages, because a server holds the paths of many suites and one suite's ids may lie far
  // apart.
  static constexpr std::size_t k_page_size = 256;
  static constexpr std::size_t k_deepest = 63;

  std::vector<std::vector<std::uint32_t>> pages_;  // A slot holds the position plus 1, or 0 if it is empty.
  std::uint64_t depths_ = 0;                       // Bit n is set if a path has n components.
};

}  // namespace smart_tests
