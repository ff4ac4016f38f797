#include "runners/jvm/source_index.h"

#include <re2/re2.h>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "impact/code_text.h"
#include "runners/jvm/classes.h"
#include "system/files.h"

namespace smart_tests {
namespace {

std::string package_of(std::string_view class_name) {
  return std::string(class_name.substr(0, class_name.rfind('/') + 1));
}

// A nested class has the source of the class around it.
std::string outer_class_file(std::string_view class_name) {
  return package_of(class_name) + std::string(before_first(base_name(class_name), "$")) + ".class";
}

bool extends_the_build(const std::string& text) {
  static const RE2 k_import(
      R"(import (javax\.annotation\.processing\.(Abstract|Proc|\*)|com\.google\.devtools\.ksp\.|org\.gradle\.api\.|org\.apache\.maven\.plugin))",
      RE2::Latin1);
  return RE2::PartialMatch(text, k_import);
}

std::string module_of(const std::string& file) {
  return std::string(before_first("/" + file, "/src/"));
}

}  // namespace

SourceIndex::SourceIndex(const Workspace& workspace) : workspace_(workspace) {
  // A package may be named `resources` too.
  static const RE2 k_resource("(?:^|/)src/[^/]+/resources/(.+)", RE2::Latin1);
  std::set<std::string> build_modules;
  for (const auto& file : workspace.files()) {
    if (std::string name; file.contains("/resources/") && RE2::PartialMatch(file, k_resource, &name)) {
      add_output(name, file);
    } else if (is_jvm_source(file)) {
      const std::string text = text_of(file);
      add_source(file, text);
      if (extends_the_build(text)) build_modules.insert(module_of(file));
    } else if (language_of(file) == Language::like_c) {
      unseen_sources_.insert(file);
    }
  }
  for (const auto& file : sources_) {
    if (build_modules.contains(module_of(file)) || ("/" + file).contains("/buildSrc/") || file.ends_with("-info.java"))
      unseen_sources_.insert(file);
  }
}

void SourceIndex::add_source(const std::string& file, const std::string& text) {
  sources_.push_back(file);
  const auto classes = classes_in(text, base_name(file));
  const std::string package = package_of(replace_all(classes.front().name, ".", "/"));
  packages_.insert(package);
  by_package_[package + std::string(base_name(file))].push_back(file);
  for (const auto& each : classes) add_output(replace_all(each.name, ".", "/") + ".class", file);
  if (file.ends_with(".kt")) add_output(package + module_name(base_name(file)) + "Kt.class", file);
}

// The folders count too, since a scanner that lists one would find a new file there.
void SourceIndex::add_output(std::string_view name, std::string_view file) {
  for (; !name.empty() && !file.empty(); name = folder_of(name), file = folder_of(file)) {
    auto& origins = by_output_[std::string(name)];
    if (contains(origins, file)) return;
    origins.emplace_back(file);
  }
}

std::string SourceIndex::packages() const {
  std::string lines;
  for (const auto& package : packages_) lines += package + "\n";
  return lines;
}

std::string SourceIndex::text_of(const std::string& source) const {
  return bytes_if_any(workspace_.absolute(source));
}

std::span<const std::string> SourceIndex::sources_of(std::string_view class_name, std::string_view source_file) const {
  if (const auto found = by_package_.find(package_of(class_name) + std::string(source_file));
      found != by_package_.end())
    return found->second;
  const auto found = by_output_.find(outer_class_file(class_name));
  return found != by_output_.end() ? found->second : std::span<const std::string>();
}

// It is not known where the class path starts, so the longest end of the path that fits is taken.
std::span<const std::string> SourceIndex::origins_of(std::string_view path) const {
  const std::string name =
      path.ends_with(".class") ? outer_class_file(path.substr(0, path.rfind('.'))) : std::string(path);
  for (std::string_view rest = name;; rest.remove_prefix(rest.find('/') + 1)) {
    if (const auto found = by_output_.find(rest); found != by_output_.end()) return found->second;
    if (!rest.contains('/')) return {};
  }
}

}  // namespace smart_tests
