#include "impact/edit_reach.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

using enum StatementKind;

// The statement that holds the block and runs on import. It is a class or a control statement only if the block is.
BlockId owner_of(const Outline& outline, BlockId block) {
  while (!runs_on_import(outline, block)) block = outline[block].parent;
  // What follows a header within its brackets, such as a base class, is part of that header.
  const BlockId parent = outline[block].parent;
  const bool is_in_header = outline.language() == Language::python && !outline.text(block).starts_with('\n');
  return is_in_header && parent != 0 ? parent : block;
}

// The outermost class that is or holds the block, or 0. An inner class is reached through the outer one.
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

// The last word of the module that an import takes its names from.
std::string_view imported_module(const Outline& outline, BlockId block) {
  auto text = outline.text(block);
  text = outline.language() == Language::python ? before_first(text, " import") : text;
  std::string_view last;
  for_each_identifier(text, [&](std::string_view word) {
    if (!contains(std::initializer_list<std::string_view>{"index", "js", "ts"}, word)) last = word;
  });
  return last;
}

// The name of the innermost function or class that is or holds the block.
std::string_view definition_around(const Outline& outline, BlockId block) {
  while (block != 0 && !outline[block].is(function) && !outline[block].is(type)) block = outline[block].parent;
  return outline[block].statement.name;
}

bool is_special_name(std::string_view name) {
  return name.starts_with("__") && name.ends_with("__");
}

// A name in a string counts where code may be looked up by it, as in `getattr(x, "name")` or "package.module.Name". A
// table of bare names is no use of them: whoever picks one has to name it too.
bool is_a_use(const Mention& mention, std::string_view name) {
  if (mention.string.empty()) return !mention.is_definition;
  if (mention.string.contains(' ') || mention.string.contains('\n')) return false;
  const Outline& outline = mention.file->outline();
  return mention.string.size() > name.size() + 2 ? mention.is_member || mention.string.contains(':')
                                                 : outline[owner_of(outline, mention.block)].is(function);
}

// The folder of the tests that the runner loads this file for.
std::optional<std::string_view> folder_served_by(const std::string& path) {
  auto folder = folder_set_up_by(path);
  if (folder && folder->ends_with('/')) folder->remove_suffix(1);
  return folder;
}

}  // namespace

void EditReach::add_edit(const std::string& path, const Edit& edit) {
  // A test that imports the file itself, as in a process of its own, may be about what importing it does.
  const TracedFile* file = code_.traces().file(path);
  if (file != nullptr && !edit.imported.empty() && !code_.traces().is_isolated)
    TracedCode::add(file->loaded_by.tests, tests_);
  visit(path, edit);
  work_off();
}

void EditReach::add_whole_file(const std::string& path) {
  if (code_.is_test_code(path) && code_.tests_in(path).any()) {
    add_module(path);
  } else {
    widen(path);
  }
  direct_ |= code_.tests_executing(path);
  work_off();
}

void EditReach::add_readers(const std::string& path) {
  const TracedFile* file = code_.traces().file(path);
  if (file == nullptr) return;
  TracedCode::add(file->read_by.tests, direct_);
  add_users(file->read_by, path);
  work_off();
}

void EditReach::add_a_loader(const std::string& path) {
  TestSet loaders = code_.tests_executing(path) | code_.tests_in(path);
  std::vector<const std::string*> chain{&path};
  for (std::size_t n = 0; n < chain.size() && loaders.none(); ++n) {
    loaders = code_.tests_executing(*chain[n]) | code_.tests_in(folder_served_by(*chain[n]).value_or(*chain[n]));
    const TracedFile* file = code_.traces().file(*chain[n]);
    if (file == nullptr) continue;
    TracedCode::add(file->loaded_by.tests, loaders);
    for (const auto& importer : file->loaded_by.imports) {
      if (!contains(chain, &importer)) chain.push_back(&importer);
    }
  }
  if (loaders.any() && !loaders.intersects(tests_)) tests_.set(loaders.find_first());
}

void EditReach::work_off() {
  for (; !waiting_.empty() && !tests_.all(); waiting_.pop_front()) visit(*waiting_.front().path, waiting_.front().edit);
  waiting_.clear();
}

void EditReach::visit(const std::string& path, const Edit& edit) {
  const Block& block = (*edit.version)[edit.block];
  if (!edit.version->is_understood()) {
    add_module(path);
  } else if (block.is(documentation)) {
    visit_documentation(path, edit);
  } else if (!edit.imported.empty()) {
    visit_import(path, edit);
  } else if (!stays_in_a_function(path, edit)) {
    visit_on_import(path, edit);
  }
}

// Adds the tests of the traced functions around the block. Returns whether only a call can reach it.
bool EditReach::stays_in_a_function(const std::string& path, const Edit& edit) {
  const Outline& outline = *edit.version;
  const TracedFile* file = code_.traces().file(path);
  for (BlockId block = edit.block; block != 0 && file != nullptr; block = outline[block].parent) {
    const TracedFunction* traced = file->function(outline[block].key);
    if (traced == nullptr) continue;
    add_users(traced->executed_by, path);
    const bool is_definition = outline[block].is(function);
    if (edit.kind != EditKind::mention) TracedCode::add(traced->executed_by.tests, direct_);
    if (edit.kind != EditKind::mention && is_definition) add_new_callers(outline[block].statement.name);
    const bool is_in_signature = edit.kind == EditKind::own_text || edit.kind == EditKind::mention;
    if (block == edit.block ? is_definition && is_in_signature : is_definition || traced->holds_body) return true;
  }
  return false;
}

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
      const bool is_of_this_module = subject == 0 && mention.file->path() == path && !mention.is_member;
      if (is_of_this_module || code_.is_test_code(mention.file->path())) enqueue(mention);
    }
  }
}

void EditReach::visit_import(const std::string& path, const Edit& edit) {
  if (edit.imported == "*")
    return edit.kind == EditKind::added && edit.version->text(edit.block).contains('*') ? add_module(path)
                                                                                        : widen(path);
  if (follow(edit.imported, path, Uses::in_its_file) && base_name(path) != "__init__.py") return;
  // A name that its file does not use is there for other files, or for what importing it does.
  if (folder_served_by(path) || code_.tests_in(path).any()) {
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
  if (is_case && code_.tests_in(path).any()) return;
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
    if (!add_class(path, outline, outer) && !(is_new && outer == owner)) widen(path);
  } else if (block.is(function)) {
    // A decorator may register the function, and Python looks a module's special functions up by itself.
    if (is_special_name(name) || block.statement.label.contains("default") || name == "init") return widen(path);
    if (!follow(name, path) && block.is_decorated()) add_module(path);
  } else if (name != "__all__") {
    // A statement such as `TABLE[key] = value` or `TABLE.update(...)` changes the variable that it starts with.
    bool is_used = false;
    bool is_first = true;
    for_each_identifier(block.statement.label, [&](std::string_view word) {
      const bool is_keyword =
          contains(std::initializer_list<std::string_view>{"export", "const", "let", "var", "static"}, word);
      if (block.is(variable) ? !is_keyword
                             : std::exchange(is_first, false) && defines(outline, word) &&
                                   !outline.text(owner).contains(std::string(word) + "("))
        is_used |= follow(word, path);
    });
    if (!is_used) widen(path);
  }
}

// Whether a method is called by name and overrides nothing. Any other may be called wherever its class is used.
bool EditReach::is_only_called_by_name(const Outline& outline, BlockId method) {
  const auto name = outline[method].statement.name;
  bool is_called = false;
  for (const Mention& mention : code_.mentions(name)) {
    const Outline& other = mention.file->outline();
    const bool is_namesake = definition_around(other, mention.block) == name;
    if (is_namesake && other[owner_of(other, mention.block)].key != outline[method].key) return false;
    is_called |= !is_namesake;
  }
  return is_called && !is_special_name(name);
}

void EditReach::add_users(const Users& users, const std::string& path) {
  TracedCode::add(users.tests, tests_);
  for (const auto& importer : users.imports) {
    if (importer.empty()) tests_.set();
    add_module(importer);
    // Code that runs for an import may also keep something in its own module, as a decorator that registers does.
    if (!code_.is_test_code(importer)) tests_ |= code_.tests_executing(path);
  }
}

// Adds the tests that may depend on anything that importing the file has computed.
void EditReach::add_module(const std::string& path) {
  if (!modules_.insert(path).second) return;
  tests_ |= code_.tests_executing(path) | code_.tests_in(folder_served_by(path).value_or(path));
  if (code_.traces().is_isolated) return widen(path);
  const auto file = code_.files().find(path);
  if (file == code_.files().end() || code_.tests_in(path).any()) return;
  const Outline& outline = file->second.outline();
  if (!outline.is_understood()) return widen(path);
  for (BlockId block = 1; block < outline.blocks().size();) {
    if (outline[block].is(type)) add_class(file->first, outline, block);
    if (outline[block].is(variable) && outline.text(block).contains('('))
      follow(outline[block].statement.name, file->first);
    block = outline[block].is(control) ? block + 1 : outline[block].next;
  }
}

// Adds the tests that execute a method of the class, and follows its name. Returns whether it has any users.
bool EditReach::add_class(const std::string& path, const Outline& outline, BlockId type) {
  if (!classes_.emplace(&outline, type).second) return true;
  const auto name = outline[type].statement.name;
  // A class of tests is no part of what their strings name.
  const bool is_named_loosely = !code_.traces().is_isolated && !code_.is_test_code(path);
  bool is_used = follow(name, path, Uses::of_a_class);
  const TracedFile* file = code_.traces().file(path);
  for (BlockId block = type; block < outline[type].next && file != nullptr; ++block) {
    const TracedFunction* method = file->function(outline[block].key);
    if (method == nullptr || method->executed_by.empty()) continue;
    add_users(method->executed_by, path);
    is_used = true;
  }
  if (!is_named_loosely) return is_used;
  for (const Mention& mention : code_.loose_mentions(name)) {
    if (mention.string.empty()) continue;
    enqueue(mention);
    is_used = true;
  }
  for (const TracedFile* data : code_.data_with(name)) add_users(data->read_by, data->path);
  return is_used;
}

// The traces do not show the calls that have been added since they were made.
void EditReach::add_new_callers(std::string_view name) {
  if (name.empty() || is_special_name(name)) return;
  for (const Mention& mention : code_.recent_mentions(name)) {
    const Outline& outline = mention.file->outline();
    const TracedFile* file = code_.traces().file(mention.file->path());
    const TracedFunction* caller = nullptr;
    bool is_in_a_function = false;
    for (BlockId block = mention.block; block != 0 && caller == nullptr; block = outline[block].parent) {
      caller = file != nullptr ? file->function(outline[block].key) : nullptr;
      is_in_a_function |= outline[block].is(function);
    }
    const bool is_new = caller != nullptr ? !sorted_contains(caller->calls, hash_of_name(name)) : is_in_a_function;
    if (is_new && is_a_use(mention, name) && definition_around(outline, mention.block) != name) enqueue(mention);
  }
}

// Whether the name, as this file uses it, stands for another thing than the one in `path`.
bool EditReach::means_another(const CodeFile& file, std::string_view name, const std::string& path) {
  const Outline& outline = file.outline();
  bool is_another = defines(outline, name);
  for (const Mention& mention : code_.mentions(name)) {
    const BlockId owner = mention.file == &file ? owner_of(outline, mention.block) : 0;
    if (!outline[owner].is(import)) continue;
    const auto module = imported_module(outline, owner);
    if (module == module_word(path)) return false;
    is_another |= std::ranges::any_of(code_.mentions(name), [&](const Mention& other) {
      return other.is_definition && other.file->outline()[other.block].parent == 0 &&
             module_word(other.file->path()) == module;
    });
  }
  return is_another;
}

bool EditReach::follow(std::string_view name, const std::string& path, Uses uses) {
  bool is_used = false;
  const CodeFile* previous = nullptr;
  bool is_hidden = false;
  for (const Mention& mention : code_.mentions(name)) {
    const Outline& outline = mention.file->outline();
    const bool is_there = mention.file->path() == path;
    // Another file may have a thing of its own with this name.
    if (std::exchange(previous, mention.file) != mention.file)
      is_hidden = !is_there && means_another(*mention.file, name, path);
    if ((uses == Uses::in_its_file && !is_there) || (uses == Uses::of_a_class && mention.is_only_compared) ||
        (is_hidden && !mention.is_member))
      continue;
    const Block& owner = outline[owner_of(outline, mention.block)];
    const bool is_script =
        !mention.string.empty() && (code_.is_test_code(mention.file->path()) || mention.string.contains(">>>"));
    if (!is_a_use(mention, name) && !is_script) continue;
    is_used |= !owner.is(import);
    enqueue(mention);
  }
  return is_used;
}

void EditReach::enqueue(const Mention& mention) {
  const Outline& outline = mention.file->outline();
  if (seen_.emplace(&outline, mention.block, mention.is_in_decorator).second) {
    waiting_.push_back({&mention.file->path(),
                        {&outline, mention.block, mention.is_in_decorator ? EditKind::decorators : EditKind::mention}});
  }
}

void EditReach::widen(const std::string& path) {
  if (code_.traces().is_isolated) {
    tests_ |= code_.tests_loading(path);
  } else if (folder_served_by(path) || code_.tests_in(path).any()) {
    add_module(path);
  } else {
    tests_.set();
  }
}

}  // namespace smart_tests
