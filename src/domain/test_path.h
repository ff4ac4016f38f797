#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// The name of a test or of a group of tests, such as `file=a.py#class=A#testcase=t`.
// It is held in that string form, in which `#` only ever separates components, so prefixes and comparisons are cheap.
class TestPath {
 public:
  // Normally the keys "type" and "name"; others are extra attributes.
  using Component = std::map<std::string, std::string>;

  TestPath() = default;

  // Throws Error if malformed.
  static TestPath parse(std::string_view text);
  static TestPath from_components(const std::vector<Component>& components);
  static TestPath of_file(std::string_view file);
  // For text that came from `text()`.
  static TestPath from_canonical(std::string_view text);

  // Leaves an empty name out.
  TestPath& add(std::string_view type, std::string_view name);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] std::size_t depth() const;
  [[nodiscard]] std::vector<Component> components() const;

  // The text of the first `count` components.
  [[nodiscard]] std::string_view prefix(std::size_t count) const;

  // The name of the first component of this type, or "".
  [[nodiscard]] std::string name_of(std::string_view type) const;
  [[nodiscard]] std::string file() const { return name_of("file"); }

  // The same test in another file. A class that is named after the file, as in pytest, follows.
  [[nodiscard]] TestPath moved_to(std::string_view file) const;

  // A whole file that, by its name, may well hold no tests: a helper, or a base class.
  [[nodiscard]] bool may_be_helper() const;

  // Else its failure is one of compiling, loading or setting up a whole file, class or package.
  [[nodiscard]] bool is_single_case() const { return !name_of("testcase").empty() || !name_of("TestCase").empty(); }

  // The text without what may differ from one process to the next: a case's parameters, and ids and addresses in its
  // name. Cases that share it are one test function, so workers can agree on it when they cannot agree on the rest.
  [[nodiscard]] std::string stable_part() const;

  // For people: `type=name` joined by `#`, with nothing escaped.
  [[nodiscard]] std::string display() const;

  auto operator<=>(const TestPath&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.text_); }

 private:
  std::string text_;
};

}  // namespace smart_tests
