#pragma once

// A streaming XML parser over libxml2, so that a report of any size is read in bounded memory.

#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace smart_tests {

// The attributes of an element. They are valid only during the call that receives them.
class XmlAttributes {
 public:
  // Five pointers for each attribute, as libxml2 gives them.
  explicit XmlAttributes(std::span<const unsigned char* const> fields) : fields_(fields) {}

  // Returns "" if the attribute is absent.
  [[nodiscard]] std::string_view operator[](std::string_view name) const;

 private:
  std::span<const unsigned char* const> fields_;
};

// Names come without their namespace. A handler may throw Error.
class XmlHandler {
 public:
  XmlHandler() = default;
  XmlHandler(const XmlHandler&) = delete;
  XmlHandler& operator=(const XmlHandler&) = delete;
  virtual ~XmlHandler() = default;

  virtual void open(std::string_view element, const XmlAttributes& attributes) = 0;
  virtual void close(std::string_view element) = 0;
  virtual void text(std::string_view text) = 0;
};

using HandlerForRoot = std::function<std::unique_ptr<XmlHandler>(std::string_view root)>;

// Streams a document of up to 8 GiB and 256 levels, of which `start` has been read already.
// It never expands an entity or opens another file. Throws Error, with `name` and the line.
void read_xml(const std::string& name, std::string_view start, std::FILE* rest, const HandlerForRoot& choose_handler);

void read_xml_file(const std::string& path, const HandlerForRoot& choose_handler);

}  // namespace smart_tests
