#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace smart_tests {

// A string that is mostly empty, in a quarter of the room: for fields of which there are millions.
class RareText {
 public:
  RareText() = default;
  RareText(std::string text) : text_(text.empty() ? nullptr : std::make_unique<std::string>(std::move(text))) {}
  RareText(const RareText& other) : RareText(other.text()) {}
  RareText(RareText&&) = default;
  RareText& operator=(RareText other) noexcept {
    text_ = std::move(other.text_);
    return *this;
  }
  ~RareText() = default;

  [[nodiscard]] const std::string& text() const {
    static const std::string k_empty;
    return text_ ? *text_ : k_empty;
  }
  [[nodiscard]] bool empty() const { return !text_; }

 private:
  std::unique_ptr<std::string> text_;
};

}  // namespace smart_tests
