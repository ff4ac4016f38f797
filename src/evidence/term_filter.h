#pragma once

// Picks out of a file's terms the few that may be in a set, before they are looked up. A large repository has millions
// of terms, and this turns most of them away without a branch, which the processor could not predict.
// It is a Bloom filter with one hash, so it lets a few others through too.

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/words.h"

namespace smart_tests {

class TermFilter {
 public:
  explicit TermFilter(std::size_t expected_terms) : bits_(std::bit_ceil(1 + (expected_terms / 2))) {}

  void add(Term term) { bits_[word_of(term)] |= std::uint64_t{1} << (term % 64); }

  // The positions of the terms that pass. The view lasts until the next call.
  std::span<const std::uint32_t> positions_in(std::span<const Term> terms) {
    if (positions_.size() < terms.size()) positions_.resize(terms.size());
    std::size_t passed = 0;
    for (std::uint32_t n = 0; n < terms.size(); ++n) {
      positions_[passed] = n;
      passed += (bits_[word_of(terms[n])] >> (terms[n] % 64)) & 1;
    }
    return std::span(positions_).first(passed);
  }

 private:
  [[nodiscard]] std::size_t word_of(Term term) const { return (term / 64) & (bits_.size() - 1); }

  std::vector<std::uint64_t> bits_;
  std::vector<std::uint32_t> positions_;
};

}  // namespace smart_tests
