#pragma once

// Finds the repository file that a test report refers to, however the report spells its name.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"

namespace smart_tests {

// An exact match wins over a partial one. A name that fits two files of the same source matches neither.
class FileFinder {
 public:
  using Lister = std::function<std::vector<std::string>()>;

  struct ClassLocation {
    std::string file;
    std::string inner;  // What follows the module: `Outer.Inner` of `tests.test_a.Outer.Inner`.
  };

  // `folder` is where the runner probably ran, relative to the repository. Each of `sources` gives a list of files, and
  // the likeliest source comes first. A source is called at most once, and only if the earlier ones gave no match.
  FileFinder(std::string folder, std::vector<Lister> sources);
  FileFinder(const FileFinder&) = delete;
  FileFinder& operator=(const FileFinder&) = delete;
  ~FileFinder();

  // `path` may be relative to the runner's folder, to the repository or to any folder in it. It may also be an absolute
  // path in another checkout.
  std::optional<std::string> find_file(std::string_view path);

  // Finds the file of a class such as `tests.test_a.TestCart` or `com.example.CartTest$Empty`.
  const std::optional<ClassLocation>& find_class(std::string_view dotted);

  // Finds a file by its path, or the end of its path, in which a reporter has replaced the punctuation: `t_a_t`,
  // `features-a.feature`.
  std::optional<std::string> find_flattened(std::string_view name);

 private:
  class Index;
  using Lookup = std::function<std::optional<std::string>(Index&)>;

  std::optional<std::string> in_any(const Lookup& lookup);
  std::optional<std::string> search_file(const std::string& path);
  std::optional<std::string> search_module(Index& index, std::string_view module) const;
  std::optional<ClassLocation> search_class(const std::string& dotted);

  std::string folder_;
  std::vector<Lister> sources_;
  std::vector<std::unique_ptr<Index>> indexes_;
  std::string last_path_;  // The last look-up is cached, because a file's cases come in a row.
  std::optional<std::string> last_file_;
  StringMap<std::optional<ClassLocation>> found_classes_;
};

}  // namespace smart_tests
