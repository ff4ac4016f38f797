#include "impact/scopes.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"

namespace smart_tests {

using enum StatementKind;

bool runs_on_import(const Outline& outline, BlockId block) {
  BlockId outer = outline[block].parent;
  while (outline[outer].is(control) || outline[outer].is(type)) outer = outline[outer].parent;
  return outer == 0;
}

BlockId owner_of(const Outline& outline, BlockId block) {
  while (!runs_on_import(outline, block)) block = outline[block].parent;
  // What follows a header within its brackets, such as a base class, is part of that header.
  const BlockId parent = outline[block].parent;
  const bool is_in_header = outline.language() == Language::python && !outline.text(block).starts_with('\n');
  return is_in_header && parent != 0 ? parent : block;
}

BlockId class_of(const Outline& outline, BlockId block) {
  BlockId found = 0;
  for (; block != 0; block = outline[block].parent) {
    const bool is_namespace = found != 0 && outline[block].statement.label.starts_with("module");
    if (outline[block].is(type) && !is_namespace) found = block;
  }
  return found;
}

bool defines(const Outline& outline, std::string_view name) {
  return std::ranges::any_of(outline.children(0), [&](BlockId block) {
    return outline[block].statement.name == name && !outline[block].is(other) &&
           !outline.text(block).contains("require(");
  });
}

std::string_view imported_module(const Outline& outline, BlockId block) {
  auto text = outline.text(block);
  text = outline.language() == Language::python ? before_first(text, " import") : text;
  std::string_view last;
  for_each_identifier(text, [&](std::string_view word) {
    if (!contains(std::initializer_list<std::string_view>{"index", "js", "ts"}, word)) last = word;
  });
  return last;
}

std::string_view definition_around(const Outline& outline, BlockId block) {
  while (block != 0 && !outline[block].is(function) && !outline[block].is(type)) block = outline[block].parent;
  return outline[block].statement.name;
}

bool is_special_name(std::string_view name) {
  return name.starts_with("__") && name.ends_with("__");
}

std::optional<std::string_view> folder_served_by(const std::string& path) {
  auto folder = folder_set_up_by(path);
  if (folder && folder->ends_with('/')) folder->remove_suffix(1);
  return folder;
}

}  // namespace smart_tests
