#pragma once

// Finds the files of the repository that a JVM's classes and resources were built from.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "checkout/workspace.h"

namespace smart_tests {

// Names of classes and packages are written with slashes, as in class files.
class SourceIndex {
 public:
  explicit SourceIndex(const Workspace& workspace);

  // A line for each package that has a source, ending in a slash. The default package gives an empty line.
  [[nodiscard]] std::string packages() const;
  [[nodiscard]] const std::vector<std::string>& sources() const { return sources_; }
  // The sources that matter without a test executing them: those of the build itself, and native code.
  [[nodiscard]] const std::set<std::string>& unseen_sources() const { return unseen_sources_; }
  [[nodiscard]] std::string text_of(const std::string& source) const;

  // There are several if modules have files of the same name, and none for a generated class. `source_file` is the name
  // that the class file gives, or "".
  [[nodiscard]] std::span<const std::string> sources_of(std::string_view class_name,
                                                        std::string_view source_file) const;
  // What a file or folder in the build's output, or an entry of a jar, is a copy of or is compiled from.
  [[nodiscard]] std::span<const std::string> origins_of(std::string_view path) const;

 private:
  using Index = std::map<std::string, std::vector<std::string>, std::less<>>;

  void add_source(const std::string& file, const std::string& text);
  void add_output(std::string_view name, std::string_view file);

  const Workspace& workspace_;
  std::vector<std::string> sources_;
  std::set<std::string> unseen_sources_;
  std::set<std::string> packages_;
  Index by_package_;  // The key is a package, followed by the name of the file.
  Index by_output_;   // The key is a path on the class path.
};

}  // namespace smart_tests
