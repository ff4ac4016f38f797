#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// A top-level class of Java, Kotlin, Groovy or Scala.
struct JvmClass {
  std::string name;  // With its package.
  std::string file;
  std::string path;  // Below its root.
  bool is_abstract = false;
  bool has_tests = false;  // By an annotation, its own or inherited.
  bool has_nested = false;
  std::vector<std::string> parents;  // Simple names.

  [[nodiscard]] std::string_view simple_name() const;
};

bool is_jvm_source(std::string_view path);

// `path` names the class of a file that declares none.
std::vector<JvmClass> classes_in(std::string_view source, std::string_view path);

// Those that can be run, from all sources below these folders or globs. Throws Error for a root that is not there.
std::vector<JvmClass> concrete_classes(const std::vector<std::string>& roots);

}  // namespace smart_tests
