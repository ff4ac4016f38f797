#include "base/digest.h"

#include <fmt/format.h>
#include <openssl/sha.h>
#include <xxhash.h>

#include <array>

namespace smart_tests {

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::string sha256_hex(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), sum.data());
  return fmt::format("{:02x}", fmt::join(sum, ""));
}

Digest& Digest::add(std::string_view part) {
  const XXH128_hash_t next = XXH3_128bits_withSeed(part.data(), part.size(), low_);
  high_ = stable_hash("", high_) ^ next.high64;
  low_ = next.low64;
  return *this;
}

Digest& Digest::add(std::int64_t number) {
  const fmt::format_int digits(number);
  return add({digits.data(), digits.size()});
}

std::string Digest::hex() const {
  return fmt::format("{:016x}{:016x}", high_, low_);
}

std::string digest_of(std::initializer_list<std::string_view> parts) {
  Digest digest;
  for (const auto part : parts) digest.add(part);
  return digest.hex();
}

}  // namespace smart_tests
