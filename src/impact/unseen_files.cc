#include "impact/unseen_files.h"

#include <algorithm>

#include "base/sorted.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"

namespace smart_tests {
namespace {

// The runner finds such a file by its name, with no import that leads to it.
bool is_configuration(const std::string& path) {
  const auto name = base_name(path);
  return name.contains(".config.") || name.contains(".workspace.") || name.starts_with('.') ||
         name == "sitecustomize.py" || path.contains("__mocks__/") || folder_set_up_by(path);
}

Language family_of(std::string_view path) {
  const Language language = language_of(path);
  return language == Language::jsx ? Language::javascript : language;
}

}  // namespace

// Tests must have run product code of this language from the repository, and nothing that may have been built from it.
bool would_be_seen_as_code(const TracedCode& code, const std::string& path) {
  const auto is_like_it = [&](const TracedFile& file) {
    return file.is_code && family_of(file.path) == family_of(path) && !code.is_test_code(file.path) &&
           !folder_set_up_by(file.path);
  };
  return family_of(path) != Language::unknown && !code.traces().runs_built_code && !is_configuration(path) &&
         std::ranges::any_of(code.traces().files, is_like_it);
}

bool would_be_seen_as_data(const Traces& traces, const std::string& path) {
  const auto top = path.substr(0, path.find('/') + 1);
  const auto extension = extension_of(path);
  if (top.empty() || extension.empty() || is_source_file(path) || is_configuration(path)) return false;
  const auto is_there = [&](const TracedFile& file) { return file.path.starts_with(top); };
  if (is_among_tests(path)) {
    return std::ranges::any_of(traces.files, [&](const TracedFile& file) {
      return is_there(file) && !file.is_code && extension_of(file.path) == extension;
    });
  }
  // A library may read a picture unseen, but hardly one from a part of the repository that no test touches.
  return contains(std::initializer_list<std::string_view>{"gif", "ico", "jpg", "png", "svg"}, extension) &&
         std::ranges::none_of(traces.files, is_there);
}

}  // namespace smart_tests
