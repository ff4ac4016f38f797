// The part of EditReach for languages in which following names is not enough.

#include <algorithm>

#include "base/text.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"
#include "impact/edit_reach.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

using enum StatementKind;

}  // namespace

// Names cannot be followed through code that the traces lack. A macro, a type, a constant, and whatever the compiler
// evaluates or copies into other files, may therefore affect any test.
void EditReach::visit_compiled(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  const bool stays = stays_in_a_function(path, edit);
  BlockId outermost = 0;
  bool is_free = true;
  for (BlockId block = edit.block; block != 0; block = outline[block].parent) {
    if (outline[block].is(function)) outermost = block;
    if (!outline[block].is(control)) is_free = outline[block].is(function);
  }
  if (outermost == 0 || extension_of(path).starts_with('h')) {
    widen(path);
    return;
  }
  // The return type may have a line of its own.
  const auto before = outline.text(outermost - 1);
  const bool is_split = outermost - 1 != outline[outermost].parent && !before.ends_with(';') && !before.ends_with('}');
  const std::string header = std::string(is_split ? before : "") + outline.own_text(outermost);
  const auto has_one_of = [](std::string_view text, std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return text.contains(sign); });
  };
  if (has_one_of(header, {"constexpr", "consteval", "const fn", "const unsafe fn"}) ||
      has_one_of(outline.text(outermost), {"#define", "#undef", "#pragma pack"})) {
    widen(path);
    return;
  }
  if (stays) return;
  const bool is_whole = edit.block == outermost && (edit.kind == EditKind::added || edit.kind == EditKind::removed);
  if (!is_free || (!is_whole && edit.kind != EditKind::mention) || outline.language() == Language::go ||
      has_one_of(header, {"__attribute__", "[[", "operator"})) {
    widen(path);
    return;
  }
  // A new function may take over the calls of an overload in its file.
  tests_ |= code_.tests_executing(path);
  follow(outline[outermost].statement.name, path);
}

// Returns whether the edit is dealt with.
bool EditReach::visit_go(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  BlockId top = edit.block;
  while (outline[top].parent != 0) top = outline[top].parent;
  const Statement& statement = outline[top].statement;
  const bool is_blank_import = statement.kind == import && outline.text(edit.block).contains("_\"");
  const bool runs_by_itself = statement.kind == function && (statement.name == "init" || statement.name == "TestMain");
  // Only the effect of such a value counts, as in `var _ = Describe(...)`.
  const auto label = outline[owner_of(outline, edit.block)].statement.label;
  if (is_blank_import || runs_by_itself || statement.kind == other || label == "var _" || label == "_") {
    widen(path);
  } else if (statement.kind == import) {
    // The same name may now stand for another package anywhere in the file.
    add_module(path);
  } else if (statement.kind == control && outline.text(top).starts_with("const")) {
    // A constant's value may come from its place in the group, or from the line before.
    for (const BlockId constant : outline.children(top)) {
      const auto names = before_first(outline.text(constant), "=");
      for_each_identifier(names, [&](std::string_view name) { follow(name, path); });
    }
  } else if (statement.kind == function && statement.label.starts_with("func(")) {
    // A method may satisfy an interface, and then be called by a library wherever its type is used.
    const auto receiver = before_first(before_first(statement.label, ")"), "[");
    std::string_view type_name;
    for_each_identifier(receiver, [&](std::string_view name) { type_name = name; });
    follow(type_name, path);
    follow(statement.name, path);
  } else {
    return false;
  }
  return true;
}

// Ruby has one namespace for all files, and any file may open a module again. Returns whether the edit is dealt with.
bool EditReach::visit_ruby(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  const Block& owner = outline[owner_of(outline, edit.block)];
  if (owner.is(variable)) {
    for (const Mention& mention : code_.mentions(owner.statement.name)) enqueue(mention);
  }
  const bool is_set_up = code_.is_test_code(path) && !code_.is_test_file(path) && edit.kind != EditKind::mention &&
                         class_of(outline, edit.block) == 0 && !owner.is(function) &&
                         !owner.statement.label.contains("shared_");
  if (is_set_up) widen(path);
  return is_set_up;
}

}  // namespace smart_tests
