#pragma once

// The binary form of stored values, specified in docs/data.md.
//
// A struct takes part by naming its fields once, for both directions:
//   static void fields(auto& self, auto& visit) { visit(self.a, self.b); }

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace smart_tests {

class Packer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  [[nodiscard]] std::string compressed() const;

 private:
  void put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }
  void put(const std::string& text);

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
    } else {
      Value::fields(value, *this);
    }
  }

  std::string bytes_;
};

// Throws StoreError on damaged input.
class Unpacker {
 public:
  explicit Unpacker(std::string_view compressed);
  void operator()(auto&... values) { (get(values), ...); }
  // A value that an earlier store format wrote ends before the fields that were added since.
  [[nodiscard]] bool at_end() const { return next_ == bytes_.size(); }

 private:
  std::uint64_t get_number() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64 && next_ < bytes_.size(); shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(bytes_[next_++]);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
    damaged();
  }
  [[noreturn]] static void damaged();
  std::size_t get_length();
  void get(std::string& text);

  template <typename Item>
  void get(std::vector<Item>& items) {
    items.resize(get_length());
    for (auto& item : items) get(item);
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_same_v<Value, float>) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(get_number()));
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(get_number());
    } else {
      Value::fields(value, *this);
    }
  }

  std::string bytes_;
  std::size_t next_ = 0;
};

std::string pack(const auto& value) {
  Packer packer;
  packer(value);
  return packer.compressed();
}

template <typename Value>
Value unpack(std::string_view compressed) {
  Value value{};
  Unpacker unpacker(compressed);
  unpacker(value);
  return value;
}

}  // namespace smart_tests
