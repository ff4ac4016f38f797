#include "evidence/manifests.h"

#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/imports.h"

namespace smart_tests {
namespace {

using Value = nlohmann::json;

const Value& at(const Value& object, std::string_view key) {
  static const Value k_absent;
  const auto found = object.find(key);
  return found != object.end() ? *found : k_absent;
}

// The strings in a value, also those in lists and in the conditions of `exports`.
std::vector<std::string> strings_in(const Value& value) {
  std::vector<std::string> strings;
  for (std::vector waiting{&value}; !waiting.empty();) {
    const Value& next = *waiting.back();
    waiting.pop_back();
    if (next.is_string()) strings.push_back(next.get<std::string>());
    if (!next.is_structured()) continue;
    for (const Value& each : next) waiting.push_back(&each);
  }
  return strings;
}

void add_alias(const std::string& import, const std::string& target, Manifest& manifest) {
  static const RE2 k_output_folder(R"(^(dist|lib|build|out|es|esm|cjs)/((esm?|cjs|types|src)/)?)");
  if (import.empty() || (import + target).find_first_of("\t\n") != std::string::npos) return;
  std::string path = normal_path(target);
  manifest.aliases.push_back(import + "\t" + path);
  // A package often names its compiled files, which are not in the repository.
  if (RE2::Replace(&path, k_output_folder, "src/")) manifest.aliases.push_back(import + "\t" + path);
}

void add_package(const Value& package, Manifest& manifest) {
  for (const auto& entry : at(package, "imports").items()) {
    for (const auto& target : strings_in(entry.value())) add_alias(entry.key(), target, manifest);
  }
  if (!at(package, "name").is_string()) return;
  const std::string name = at(package, "name");
  for (const char* key : {"main", "module", "source", "browser"}) {
    if (at(package, key).is_string()) add_alias(name, at(package, key), manifest);
  }
  for (const auto& entry : at(package, "exports").items()) {
    const std::string inner = entry.key().starts_with("./") ? entry.key().substr(1) : "";
    for (const auto& target : strings_in(entry.value())) add_alias(name + inner, target, manifest);
  }
  for (const std::string folder : {"", "src/"}) {
    add_alias(name, folder + "index", manifest);
    add_alias(name + "/*", folder + "*", manifest);
  }
}

void add_compiler_paths(const Value& options, Manifest& manifest) {
  const std::string base = at(options, "baseUrl").is_string() ? at(options, "baseUrl") : ".";
  for (const auto& entry : at(options, "paths").items()) {
    for (const auto& target : strings_in(entry.value()))
      add_alias(entry.key(), fmt::format("{}/{}", base, target), manifest);
  }
}

void add_set_up_files(const Value& settings, Manifest& manifest) {
  for (const auto key : k_set_up_keys) {
    for (const auto& file : strings_in(at(settings, key))) manifest.set_up_files.push_back(set_up_import(file));
  }
}

}  // namespace

bool is_manifest(std::string_view path) {
  if (!path.ends_with(".json") || is_installed_package(path)) return false;
  const auto name = base_name(path);
  return name == "package.json" || name.starts_with("tsconfig") || name.starts_with("jsconfig") ||
         name == "jest.config.json" || name == ".mocharc.json";
}

Manifest read_manifest(std::string_view text) {
  // TypeScript allows a comma before a closing bracket, and the parser does not.
  static const RE2 k_trailing_comma(R"(,((?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*[}\]]))", RE2::Latin1);
  std::string strict(text);
  RE2::GlobalReplace(&strict, k_trailing_comma, R"(\1)");
  const Value json = Value::parse(strict, nullptr, false, true);
  Manifest manifest;
  add_package(json, manifest);
  add_compiler_paths(at(json, "compilerOptions"), manifest);
  for (const Value* settings : {&json, &at(json, "jest"), &at(json, "mocha")}) add_set_up_files(*settings, manifest);
  sort_unique(manifest.aliases);
  sort_unique(manifest.set_up_files);
  return manifest;
}

}  // namespace smart_tests
