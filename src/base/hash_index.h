#pragma once

// A compact hash table that indexes items which are stored, and numbered, in some other container.

#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/prefetch.h"

namespace smart_tests {

// Maps a hash to an item's number. It neither copies the keys nor allocates memory for each item.
class HashIndex {
 public:
  void reserve(std::size_t count) {
    // Slots lie side by side, so a table that is four fifths full costs few more cache misses than an emptier one.
    const std::size_t needed = count + (count / 4) + 1;
    if (needed <= slots_.size()) return;
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(needed)))) {
      if (slot.number != k_free) place(slot);
    }
  }

  void add(std::uint64_t hash, std::uint32_t number) {
    reserve(++count_);
    place({.hash = static_cast<std::uint32_t>(hash), .number = number});
  }

  // `is_it(number)` must say whether the item with that number is the wanted one.
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t hash, const auto& is_it) const {
    if (slots_.empty()) return std::nullopt;
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask; slots_[at].number != k_free; at = (at + 1) & mask) {
      if (slots_[at].hash == static_cast<std::uint32_t>(hash) && is_it(slots_[at].number)) return slots_[at].number;
    }
    return std::nullopt;
  }

  // Starts to load the slot for this hash. Lookups in a large table then wait for memory together, and not in turn.
  void prefetch(std::uint64_t hash) const {
    if (!slots_.empty()) prefetch_memory(&slots_[hash & (slots_.size() - 1)]);
  }

  void remove_if(const auto& is_gone) {
    count_ = 0;
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slots_.size()))) {
      if (slot.number != k_free && !is_gone(slot.number)) add(slot.hash, slot.number);
    }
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
