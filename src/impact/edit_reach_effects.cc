// The part of EditReach for what an edit does besides changing the code that it lies in. It may change what a module
// offers, which tests can see without executing it, or what importing the module leaves in other modules.

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "evidence/source_lines.h"
#include "impact/edit_reach.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

using enum StatementKind;

// Whether the code puts something into the variable.
bool changes_variable(std::string_view code, std::string_view name) {
  const auto has = [&](std::string_view before, std::string_view after) {
    return code.contains(std::string(before).append(name).append(after));
  };
  return has("global ", "") || has("\t", "[") ||
         std::ranges::any_of(std::initializer_list<std::string_view>{".add", ".append", ".extend", ".insert",
                                                                     ".register", ".setdefault", ".update"},
                             [&](std::string_view method) { return has("", method); });
}

// The text of a definition up to its body, which has its decorators, parameters and base classes.
std::string_view header_of(const Outline& outline, BlockId block) {
  const auto text = outline.text(block);
  const auto head = outline[block].head - outline[block].start;
  return text.substr(0, text.find('\n', head + 1));
}

// Whether the edit changes how a function is called, or what a call does before any of its body runs.
bool changes_signature(const Edit& edit, BlockId function) {
  const Outline& outline = *edit.version;
  return outline[edit.block].start < outline[function].start + header_of(outline, function).size() ||
         (edit.kind != EditKind::own_text && outline.text(edit.block).contains("yield"));
}

}  // namespace

// Only Python's tests are known to look at definitions in these ways.
void EditReach::add_side_effects(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  if (outline.language() != Language::python || outline[edit.block].is(documentation)) return;
  const BlockId owner = owner_of(outline, edit.block);
  const Block& block = outline[owner];
  const bool is_in_a_body = block.is(function) && !changes_signature(edit, owner);
  if (is_in_a_body || (code_.is_test_code(path) && !folder_served_by(path))) return;
  if (edit.block == owner || !block.is(variable)) add_onlookers(outline, owner);
  if (!edit.imported.empty()) add_effects_of_importing(path, edit);
  if (block.statement.name == "__all__") add_importers_of_all(path);
  if (block.is(variable) && block.parent == 0) add_registries(outline.text(edit.block));
  if (edit.block == owner && edit.kind != EditKind::own_text) add_registries(outline.decorators(owner));
  if (edit.block == owner && block.is(type)) add_lists_of_subclasses(header_of(outline, owner));
}

// Adds the tests that inspect modules, and those that may call a function in a way that never enters it.
void EditReach::add_onlookers(const Outline& outline, BlockId definition) {
  for (const char* name : {"__all__", "__dict__", "dir", "getfullargspec", "getmembers", "signature", "vars"})
    add_mentions_in_tests(name);
  const Block& block = outline[definition];
  const auto name = block.statement.name;
  if (block.is(function)) add_mentions_in_tests(is_special_name(name) ? outline[block.parent].statement.name : name);
}

void EditReach::add_importers_of_all(const std::string& path) {
  for (const Mention& mention : code_.mentions(module_word(path))) {
    if (mention.file->outline().text(mention.block).ends_with('*')) add_module(mention.file->path());
  }
}

void EditReach::add_lists_of_subclasses(std::string_view header) {
  for (const Mention& mention : code_.mentions("__subclasses__")) enqueue(mention);
  for (const Mention& mention : code_.mentions("__init_subclass__")) {
    const Outline& outline = mention.file->outline();
    const BlockId base = class_of(outline, mention.block);
    if (mention.is_definition && base != 0 && header.contains(outline[base].statement.name))
      add_class(mention.file->path(), outline, base);
  }
}

// A call on import may register something: in the object that it is made on, or in a variable beside the function.
void EditReach::add_registries(std::string_view text) {
  const bool is_decorator = trim(text).starts_with('@');
  for_each_identifier(text, [&](std::string_view name) {
    const auto rest = text.substr(name.end() - text.begin());
    if (!is_decorator && !rest.starts_with('(') && !rest.starts_with(".register")) return;
    for (const Mention& found : code_.mentions(name)) {
      const Block& block = found.file->outline()[found.block];
      if (!found.is_definition || block.parent != 0 || block.is(type)) continue;
      if (rest.starts_with('.')) follow(name, found.file->path());
      if (block.is(function)) follow_variables_changed_by(found);
    }
  });
}

void EditReach::follow_variables_changed_by(const Mention& function) {
  const Outline& outline = function.file->outline();
  for (const BlockId block : outline.children(0)) {
    const auto name = outline[block].statement.name;
    if (outline[block].is(variable) && changes_variable(outline.text(function.block), name))
      follow(name, function.file->path());
  }
}

// A module that is imported under a name that nothing uses is imported for what its statements do.
void EditReach::add_effects_of_importing(const std::string& path, const Edit& edit) {
  const auto statement = trim(edit.version->text(edit.block));
  if (statement.contains("__future__")) {
    add_module(path);
    return;
  }
  const auto is_use = [&](const Mention& mention) {
    const Outline& outline = mention.file->outline();
    return mention.file->path() == path && mention.string.empty() &&
           !outline[owner_of(outline, mention.block)].is(import);
  };
  if (std::ranges::any_of(code_.mentions(edit.imported), is_use)) return;
  // A test may patch the name in this module.
  for (const Mention& mention :
       edit.kind == EditKind::removed ? code_.mentions(edit.imported) : std::vector<Mention>()) {
    const auto text = mention.file->outline().text(mention.block);
    if (code_.is_test_code(mention.file->path()) && text.contains(module_word(path))) enqueue(mention);
  }
  bool is_known = false;
  for (const auto& [other, file] : code_.files()) {
    if (module_word(other) != edit.imported || language_of(other) != Language::python || other.ends_with("__init__.py"))
      continue;
    is_known = true;
    for (const BlockId block : file.outline().children(0)) {
      if (!file.outline()[block].is(StatementKind::other) && !file.outline()[block].is_decorated()) continue;
      waiting_.push_back({&other, {&file.outline(), block, EditKind::decorators}});
      add_registries(file.outline().decorators(block));
    }
  }
  if (!is_known && statement.starts_with("from.import")) widen(path);
}

void EditReach::add_mentions_in_tests(std::string_view name) {
  for (const Mention& mention : code_.mentions(name)) {
    const Outline& outline = mention.file->outline();
    if (code_.is_test_code(mention.file->path()) && mention.string.empty() && !mention.is_definition &&
        !outline[owner_of(outline, mention.block)].is(import))
      enqueue(mention);
  }
}

void EditReach::add_tests_that_name(std::string_view name) {
  for (const Mention& mention : code_.mentions(name)) {
    if (!mention.string.empty() && !mention.string.contains(' ')) enqueue(mention);
  }
  work_off();
}

// Whether the class derives from one that the repository does not define, which may call any of its methods.
bool EditReach::has_foreign_base(const Outline& outline, BlockId type) {
  const auto header =
      outline.language() == Language::python ? header_of(outline, type) : before_first(outline.text(type), "{");
  const auto name = outline[type].statement.name;
  const auto bases =
      before_first(header.substr(std::min<std::size_t>(header.size(), name.end() - header.begin())), "[");
  bool has_one = false;
  for_each_identifier(bases, [&](std::string_view word) {
    const bool is_no_class =
        bases.substr(word.end() - bases.begin()).starts_with('.') ||
        contains(std::initializer_list<std::string_view>{"ABC", "Generic", "extends", "metaclass", "object"}, word);
    has_one |= !is_no_class && std::ranges::none_of(code_.mentions(word), &Mention::is_definition);
  });
  return has_one;
}

}  // namespace smart_tests
