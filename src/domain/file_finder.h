#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"

namespace smart_tests {

// Finds the repository file that a report means, however the report spells it.
// An exact name beats a partial one, and a name that fits two files of one source finds neither.
class FileFinder {
 public:
  using Lister = std::function<std::vector<std::string>()>;

  struct ClassLocation {
    std::string file;
    std::string inner;  // What follows the module: `Outer.Inner` of `tests.test_a.Outer.Inner`.
  };

  // `folder` is where the runner probably ran, relative to the repository. `sources` list files, the likeliest first;
  // each is called at most once, and only if those before it do not suffice.
  FileFinder(std::string folder, std::vector<Lister> sources);
  FileFinder(const FileFinder&) = delete;
  FileFinder& operator=(const FileFinder&) = delete;
  ~FileFinder();

  // `path` is relative to the folder, to the repository or to some folder in it, or absolute in another checkout.
  std::optional<std::string> find_file(std::string_view path);

  // `tests.test_a.TestCart`, or `com.example.CartTest$Empty`.
  const std::optional<ClassLocation>& find_class(std::string_view dotted);

  // A path, or the end of one, in which a reporter has replaced punctuation: `t_a_t`, `features-a.feature`.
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
  std::string last_path_;  // The cases of a file come together.
  std::optional<std::string> last_file_;
  StringMap<std::optional<ClassLocation>> found_classes_;
};

}  // namespace smart_tests
