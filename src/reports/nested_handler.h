#pragma once

// A base class for readers of XML formats in which an element's meaning depends on its ancestors.

#include <string>
#include <vector>

#include "reports/report_values.h"
#include "reports/xml_reader.h"

namespace smart_tests {

// Keeps the stack of open elements, and the text of the current one.
class NestedHandler : public XmlHandler {
 public:
  void open(std::string_view element, const XmlAttributes& attributes) final {
    text_ = {};
    enter(element, attributes);
    open_elements_.emplace_back(element);
  }

  void close(std::string_view element) final {
    open_elements_.pop_back();
    leave(element);
    text_ = {};
  }

  void text(std::string_view text) final { text_.append(text); }

 protected:
  // The name of an ancestor of the current element, where 1 is its parent. Empty above the root.
  [[nodiscard]] std::string_view ancestor(std::size_t steps = 1) const {
    return steps <= open_elements_.size() ? std::string_view(open_elements_[open_elements_.size() - steps]) : "";
  }

  // Call it in `leave`. Returns the element's text after its last child.
  std::string take_text() { return text_.take(); }

 private:
  virtual void enter(std::string_view element, const XmlAttributes& attributes) = 0;
  virtual void leave(std::string_view element) = 0;

  std::vector<std::string> open_elements_;
  ClippedText text_;
};

}  // namespace smart_tests
