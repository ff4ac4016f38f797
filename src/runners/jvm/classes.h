#pragma once

// Finds the classes in JVM source files, and which of them have tests, without a compiler.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// A top-level class of Java, Kotlin, Groovy or Scala.
struct JvmClass {
  std::string name;  // The full name, with the package.
  std::string file;
  std::string path;  // The file's path below its source root.
  bool is_abstract = false;
  bool has_tests = false;  // It has a test annotation, or inherits tests.
  bool has_nested = false;
  std::vector<std::string> parents;  // The simple names of the types that it extends or implements.

  [[nodiscard]] std::string_view simple_name() const;
};

bool is_jvm_source(std::string_view path);

// Returns the top-level classes of a source file. If the file declares none, one is named after `path`.
std::vector<JvmClass> classes_in(std::string_view source, std::string_view path);

// Returns the classes that are not abstract, from all sources below these folders or globs. Throws Error for a root
// that does not exist.
std::vector<JvmClass> concrete_classes(const std::vector<std::string>& roots);

}  // namespace smart_tests
