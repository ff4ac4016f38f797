// The part of EditReach for code that lies in no traced function, and so is taken to run on import.

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"
#include "impact/edit_reach.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

using enum StatementKind;

// After `import static shop.Limits.MAX`, or the like in Kotlin, the file uses the class without naming it again.
bool imports_a_member(const Outline& outline, BlockId block) {
  const auto parts = split(outline.text(block), ".");
  const auto is_class = [](std::string_view part) { return !part.empty() && part[0] >= 'A' && part[0] <= 'Z'; };
  return outline.language() == Language::like_c && std::any_of(parts.begin(), parts.end() - 1, is_class);
}

}  // namespace

// A docstring matters to a doctest, to a decorator, which may make a help text of it, and to code that asks for it.
void EditReach::visit_documentation(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  if (outline.text(edit.block).contains(">>>")) tests_ |= code_.tests_in(path);
  if (edit.kind == EditKind::mention) return;
  const BlockId subject = outline[edit.block].parent;
  const auto decorators = outline.decorators(subject);
  if (code_.is_test_code(path) && subject != 0) visit(path, {&outline, subject, EditKind::own_text});
  if (decorators.contains('(') || (decorators.contains('.') && !decorators.contains("overload")))
    visit(path, {&outline, subject, EditKind::decorators});
  for (const char* name : {"__doc__", "getdoc"}) {
    for (const Mention& mention : code_.mentions(name)) {
      const bool is_beside_it = mention.file->path() == path && mention.is_member == (subject != 0);
      if (is_beside_it || code_.is_test_code(mention.file->path())) enqueue(mention);
    }
  }
}

void EditReach::visit_import(const std::string& path, const Edit& edit) {
  if (edit.imported == "*") {
    const bool adds_names = edit.kind == EditKind::added && edit.version->text(edit.block).contains('*');
    adds_names ? add_module(path) : widen(path);
    return;
  }
  if (follow(edit.imported, path, Uses::in_its_file) && base_name(path) != "__init__.py") return;
  // A name that its file does not use is there for other files, or for what importing it does.
  if (folder_served_by(path) || code_.is_test_file(path)) {
    if (!code_.mentions(edit.imported).empty() && edit.kind == EditKind::removed && folder_served_by(path))
      add_module(path);
    return;
  }
  if (edit.kind != EditKind::removed) return;
  const bool passes_on = base_name(path) == "__init__.py" || edit.version->text(edit.block).contains("export");
  for (const Mention& mention : code_.mentions(edit.imported)) {
    const Outline& outline = mention.file->outline();
    const BlockId owner = owner_of(outline, mention.block);
    if (passes_on) enqueue(mention);
    if (outline[owner].is(import) && (passes_on || outline.text(owner).contains(stem_of(path))))
      add_a_loader(mention.file->path());
  }
  for (const auto& file : code_.traces().files) {
    if (file.is_code && stem_of(file.path) == edit.imported) tests_ |= code_.tests_executing(file.path);
  }
}

void EditReach::visit_on_import(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  const BlockId owner = owner_of(outline, edit.block);
  const Block& block = outline[owner];
  if (block.is(declaration)) {
    if (!code_.traces().ignores_types) follow(block.statement.name, path);
  } else if (block.is(import) && imports_a_member(outline, owner)) {
    add_module(path);
  } else if (block.is(import)) {
    // The name goes on under another one.
    std::string_view previous;
    for_each_identifier(outline.text(edit.block), [&](std::string_view word) {
      if (std::exchange(previous, word) == "as" && seen_.emplace(&outline, edit.block, true).second) follow(word, path);
    });
  } else if (block.is(control) && class_of(outline, owner) == 0) {
    if (outline.own_text(owner).contains("__main__")) return;
    for (const BlockId child : outline.children(owner)) {
      if (seen_.emplace(&outline, child, true).second)
        waiting_.push_back({&path, {&outline, child, EditKind::decorators}});
    }
    if (block.next == owner + 1) widen(path);
  } else if (code_.is_test_code(path) || folder_served_by(path)) {
    visit_test_code(path, edit, owner);
  } else {
    visit_definition(path, edit, owner);
  }
}

// A runner finds hooks, fixtures and marks by itself, so anything but a plain function may affect all tests of the
// file.
void EditReach::visit_test_code(const std::string& path, const Edit& edit, BlockId owner) {
  const Outline& outline = *edit.version;
  const Statement& statement = outline[owner].statement;
  const std::string name = lower(statement.name);
  const bool is_hook = name.starts_with("setup") || name.starts_with("teardown") || name.starts_with("pytest_") ||
                       is_special_name(name) || outline.decorators(owner).contains("autouse");
  const bool is_new_class = statement.kind == type && edit.block == owner && edit.kind == EditKind::added;
  const bool is_case = name.starts_with("test") && (statement.kind == function || is_new_class);
  if (is_case && code_.is_test_file(path)) return;
  const bool is_plain = statement.kind == function || statement.kind == type ||
                        (statement.kind == variable && class_of(outline, owner) == 0);
  const BlockId outer = class_of(outline, owner);
  if (outer != 0) add_class(path, outline, outer);
  const bool is_used = outer != 0 || (!statement.name.empty() && follow(statement.name, path));

  if (is_hook || !is_plain || (!is_used && statement.kind == variable) || name.starts_with("test")) add_module(path);
}

void EditReach::visit_definition(const std::string& path, const Edit& edit, BlockId owner) {
  const Outline& outline = *edit.version;
  const Block& block = outline[owner];
  const auto name = block.statement.name;
  const bool is_new = edit.kind == EditKind::added && edit.block == owner;
  const BlockId outer = class_of(outline, owner);
  if (edit.kind == EditKind::removed && edit.block == owner && outline[owner].parent == 0) {
    for (const Mention& mention : code_.mentions(name)) add_a_loader(mention.file->path());
  }
  if (outer != 0 && block.is(function) && is_only_called_by_name(outline, owner)) {
    follow(name, path);
  } else if (outer != 0) {
    const bool is_new_class = is_new && outer == owner;
    if (!add_class(path, outline, outer) && !is_new_class) widen(path);
  } else if (block.is(function)) {
    // Python looks a module's special functions up by itself, and a default export has any name where it is used.
    if (is_special_name(name) || block.statement.label.starts_with("export default ")) {
      widen(path);
    } else if (!follow(name, path) && block.is_decorated()) {
      add_module(path);
    }
  } else if (name != "__all__" && !follow_variables(path, outline, owner)) {
    widen(path);
  }
}

// Follows the variables that a statement sets, and returns whether any is used. One such as `TABLE[key] = value` or
// `TABLE.update(...)` changes the variable that it starts with.
bool EditReach::follow_variables(const std::string& path, const Outline& outline, BlockId statement) {
  const auto label = outline[statement].statement.label;
  bool is_used = false;
  for_each_identifier(label, [&](std::string_view word) {
    const bool is_keyword =
        contains(std::initializer_list<std::string_view>{"export", "const", "let", "var", "static"}, word);
    const bool is_changed = word.data() == label.data() && defines(outline, word) &&
                            !outline.text(statement).contains(std::string(word) + "(");
    if (outline[statement].is(variable) ? !is_keyword : is_changed) is_used |= follow(word, path);
  });
  return is_used;
}

// Whether a method is called by name and overrides nothing. Any other may be called wherever its class is used.
bool EditReach::is_only_called_by_name(const Outline& outline, BlockId method) {
  const auto name = outline[method].statement.name;
  // A library calls what overrides its methods, and finds others by their annotations.
  if (outline.language() == Language::like_c &&
      (outline[method].is_decorated() || outline[method].statement.label.contains("override") ||
       contains(std::initializer_list<std::string_view>{"equals", "hashCode", "toString"}, name)))
    return false;
  if (has_foreign_base(outline, outline[method].parent)) return false;
  bool is_called = false;
  for (const Mention& mention : code_.mentions(name)) {
    const Outline& other = mention.file->outline();
    const bool is_namesake = definition_around(other, mention.block) == name;
    if (is_namesake && other[owner_of(other, mention.block)].key != outline[method].key) return false;
    is_called |= !is_namesake;
  }
  return is_called && !is_special_name(name);
}

}  // namespace smart_tests
