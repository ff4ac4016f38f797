#pragma once

#include <string>
#include <vector>

#include "reports/report_values.h"
#include "reports/xml_reader.h"

namespace smart_tests {

// For formats in which an element's meaning depends on those around it.
class NestedHandler : public XmlHandler {
 public:
  void open(std::string_view element, const XmlAttributes& attributes) final {
    text_ = {};
    enter(element, attributes);
    around_.emplace_back(element);
  }

  void close(std::string_view element) final {
    around_.pop_back();
    leave(element);
    text_ = {};
  }

  void text(std::string_view text) final { text_.append(text); }

 protected:
  // 1 is the parent of the element at hand. Empty above the root.
  [[nodiscard]] std::string_view ancestor(std::size_t steps = 1) const {
    return steps <= around_.size() ? std::string_view(around_[around_.size() - steps]) : "";
  }

  // In `leave`: the element's text after its last child.
  std::string take_text() { return text_.take(); }

 private:
  virtual void enter(std::string_view element, const XmlAttributes& attributes) = 0;
  virtual void leave(std::string_view element) = 0;

  std::vector<std::string> around_;
  ClippedText text_;
};

}  // namespace smart_tests
