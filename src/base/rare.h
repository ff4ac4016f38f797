#pragma once

// A wrapper that saves memory on fields that are nearly always empty.

#include <memory>
#include <string>
#include <utility>

namespace smart_tests {

// While the value is empty, as the tags of most tests are, it takes only the space of a pointer. Use it in structs of
// which there may be millions.
template <typename Value>
class Rare {
 public:
  using Held = Value;

  Rare() = default;
  Rare(Value value) : value_(value.empty() ? nullptr : std::make_unique<Value>(std::move(value))) {}
  Rare(const char* text)
    requires std::is_same_v<Value, std::string>
      : Rare(Value(text)) {}
  Rare(const Rare& other) : value_(other.value_ ? std::make_unique<Value>(*other.value_) : nullptr) {}
  Rare(Rare&&) = default;
  Rare& operator=(Rare other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }
  ~Rare() = default;

  [[nodiscard]] const Value& value() const {
    static const Value k_empty;
    return value_ ? *value_ : k_empty;
  }
  const Value* operator->() const { return &value(); }
  Value& edit() { return value_ ? *value_ : *(value_ = std::make_unique<Value>()); }
  [[nodiscard]] bool empty() const { return !value_ || value_->empty(); }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace smart_tests
