#pragma once

// Serializes numbers, texts and lists into bytes, one after the other, in the format that docs/data.md specifies.
//
// A described struct is packed as its fields in order, with no names. That suits only values whose fields never change,
// or that can be thrown away. Everything else is stored through base/sections.h.

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/describe.h"

namespace smart_tests {

// These convert to and from a Zstandard frame. `decompress` throws StoreError on damaged input.
std::string compress(std::string_view bytes);
std::string decompress(std::string_view frame);

[[noreturn]] void throw_damaged_value();

// A value that is stored as its text, such as a test's path.
template <typename Value>
concept StoredAsText = requires(const Value& value) { Value::from_canonical(value.text()); };

class Packer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] std::string compressed() const { return compress(bytes_); }

 private:
  void put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }
  void put(std::string_view text);
  void put(const std::string& text) { put(std::string_view(text)); }

  template <typename Item>
  void put(const std::vector<Item>& items) {
    put_number(items.size());
    for (const auto& item : items) put(item);
  }

  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_same_v<Value, float>) {
      put_number(std::bit_cast<std::uint32_t>(value));
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      put_number(static_cast<std::uint64_t>(value));
    } else if constexpr (StoredAsText<Value>) {
      put(value.text());
    } else {
      for_each_field<Value>([&](auto field) { put(value.*field.pointer); });
    }
  }

  std::string bytes_;
};

// Reads what a Packer wrote, and throws StoreError on damaged input. The bytes must outlive the Unpacker, and also any
// string_view that it has filled.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}
  explicit Unpacker(std::string&&) = delete;
  void operator()(auto&... values) { (get(values), ...); }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::uint64_t get_number() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
    throw_damaged_value();
  }
  std::size_t get_length();
  void get(std::string_view& text);
  void get(std::string& text);

  template <typename Item>
  void get(std::vector<Item>& items) {
    items.resize(get_length());
    for (auto& item : items) get(item);
  }

  template <typename Item, std::size_t Size>
  void get(std::array<Item, Size>& items) {
    for (auto& item : items) get(item);
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_same_v<Value, float>) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(get_number()));
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(get_number());
    } else if constexpr (StoredAsText<Value>) {
      std::string_view text;
      get(text);
      value = Value::from_canonical(text);
    } else {
      for_each_field<Value>([&](auto field) { get(value.*field.pointer); });
    }
  }

  std::string_view rest_;
};

std::string pack(const auto& value) {
  Packer packer;
  packer(value);
  return packer.compressed();
}

template <typename Value>
Value unpack(std::string_view frame) {
  Value value{};
  const std::string bytes = decompress(frame);
  Unpacker unpacker(bytes);
  unpacker(value);
  return value;
}

}  // namespace smart_tests
