#pragma once

// Hash functions whose results can be stored, and compared between machines.

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace smart_tests {

// The result is the same on every machine and in every version, because workers rely on it to agree.
std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0);

std::string sha256_hex(std::string_view text);

// A 128-bit hash of a sequence of texts. It tells contents apart, but is not cryptographic.
class Digest {
 public:
  Digest& add(std::string_view part);
  Digest& add(std::int64_t number);
  [[nodiscard]] std::string hex() const;

 private:
  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

std::string digest_of(std::initializer_list<std::string_view> parts);

}  // namespace smart_tests
