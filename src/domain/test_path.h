#pragma once

// TestPath names a test or a group of tests, in the same way for every runner.

#include <compare>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "domain/path_pool.h"

namespace smart_tests {

// A path's text looks like `file=a.py#class=A#testcase=t`, and `#` only ever separates components. The text is held in
// the PathPool and a TestPath is just its id, so copying and testing for equality cost next to nothing. Paths are
// ordered by their texts.
class TestPath {
 public:
  // Normally the keys "type" and "name"; others are extra attributes.
  using Component = std::map<std::string, std::string>;

  // A component's type and name.
  using Part = std::pair<std::string_view, std::string_view>;

  TestPath() = default;
  TestPath(const TestPath& other) : id_(other.id_) { PathPool::count_uses(id_, 1); }
  TestPath(TestPath&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  TestPath& operator=(TestPath other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~TestPath() { PathPool::count_uses(id_, -1); }

  // Throws Error if malformed.
  static TestPath parse(std::string_view text);
  static TestPath from_components(const std::vector<Component>& components);
  static TestPath of_file(std::string_view file);
  // Does no checking, so the text must have come from `text()`.
  static TestPath from_canonical(std::string_view text) { return TestPath(PathPool::add(text)); }
  // Like `from_canonical`, but gives the empty path if the pool does not hold this text.
  static TestPath if_known(std::string_view text) { return TestPath(PathPool::find(text)); }
  // Leaves out the parts that have no name. It is quicker than a chain of `add`, which makes every prefix too.
  static TestPath of_parts(std::initializer_list<Part> parts);

  // Appends a component, unless `name` is empty.
  TestPath& add(std::string_view type, std::string_view name);

  [[nodiscard]] const std::string& text() const { return PathPool::entry(id_).text; }
  [[nodiscard]] PathId id() const { return id_; }
  [[nodiscard]] bool empty() const { return id_ == 0; }
  [[nodiscard]] std::size_t depth() const { return PathPool::entry(id_).depth; }
  [[nodiscard]] std::vector<Component> components() const;

  // The text of the first `count` components.
  [[nodiscard]] std::string_view prefix(std::size_t count) const;
  // The first `count` components as a path. That is the file or class that holds this test, or the test itself.
  [[nodiscard]] TestPath ancestor(std::size_t count) const {
    return depth() <= count ? *this : from_canonical(prefix(count));
  }

  // The name of the first component of this type, or "".
  [[nodiscard]] std::string name_of(std::string_view type) const;
  // Like `name_of`, but makes no copy, so `%`, `=`, `#` and `&` stay escaped as they are in the text.
  [[nodiscard]] std::string_view escaped_name_of(std::string_view type) const;
  [[nodiscard]] std::string file() const { return name_of("file"); }

  // The path of the same test in another file. A class that is named after the file, as in pytest, is renamed too.
  [[nodiscard]] TestPath moved_to(std::string_view file) const;

  // Whether this is a whole source file whose name suggests that it may hold no tests, such as a helper or a base
  // class.
  [[nodiscard]] bool may_be_helper() const;

  // Whether the path names one test case. If it does not, a failure reported for it comes from compiling, loading or
  // setting up a whole file, class or package.
  [[nodiscard]] bool is_single_case() const {
    return !escaped_name_of("testcase").empty() || !escaped_name_of("TestCase").empty();
  }

  // The text without what may differ from one process to the next: a case's parameters, and ids and addresses in its
  // name. Cases that share it are one test function, so workers can agree on it when they cannot agree on the rest.
  [[nodiscard]] std::string stable_part() const;

  // For people: `type=name` joined by `#`, with nothing escaped.
  [[nodiscard]] std::string display() const;

  bool operator==(const TestPath& other) const { return id_ == other.id_; }
  std::strong_ordering operator<=>(const TestPath& other) const {
    return id_ == other.id_ ? std::strong_ordering::equal : text().compare(other.text()) <=> 0;
  }

 private:
  explicit TestPath(PathId id) : id_(id) {}

  PathId id_ = 0;
};

// Does what `sort_unique` in base/sorted.h does, but with a radix sort. Paths share long prefixes, which a comparison
// sort would read again and again.
void sort_unique(std::vector<TestPath>& paths);

}  // namespace smart_tests
