#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace smart_tests {

// Finds items that lie numbered in some other container, without a copy of their keys or an allocation for each.
class HashIndex {
 public:
  void reserve(std::size_t count) {
    if (count * 2 <= slots_.size()) return;
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(count * 2)))) {
      if (slot.number != k_free) place(slot);
    }
  }

  void add(std::uint64_t hash, std::uint32_t number) {
    reserve(++count_);
    place({.hash = static_cast<std::uint32_t>(hash), .number = number});
  }

  // `is_it` tells whether the item of a number is the wanted one.
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t hash, const auto& is_it) const {
    if (slots_.empty()) return std::nullopt;
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask; slots_[at].number != k_free; at = (at + 1) & mask) {
      if (slots_[at].hash == static_cast<std::uint32_t>(hash) && is_it(slots_[at].number)) return slots_[at].number;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t size() const { return count_; }

 private:
  static constexpr std::uint32_t k_free = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = k_free;
  };

  void place(Slot slot) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = slot.hash & mask;
    while (slots_[at].number != k_free) at = (at + 1) & mask;
    slots_[at] = slot;
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace smart_tests
