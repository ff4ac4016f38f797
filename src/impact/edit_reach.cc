#include "impact/edit_reach.h"

#include <algorithm>

#include "base/sorted.h"
#include "impact/scopes.h"

namespace smart_tests {

using enum StatementKind;

void EditReach::add_edit(const std::string& path, const Edit& edit) {
  // A test that imports the file itself, as in a process of its own, may be about what importing it does.
  const TracedFile* file = code_.traces().file(path);
  if (file != nullptr && !edit.imported.empty() && !code_.traces().is_isolated)
    TracedCode::add(file->loaded_by.tests, tests_);
  visit(path, edit);
  add_side_effects(path, edit);
  work_off();
}

void EditReach::add_whole_file(const std::string& path) {
  if (code_.is_test_file(path)) {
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
  for (; !waiting_.empty() && !tests_.all(); waiting_.pop_front()) {
    visit(*waiting_.front().path, waiting_.front().edit);
    if (steps() > most_steps_) tests_.set();
  }
  waiting_.clear();
}

void EditReach::visit(const std::string& path, const Edit& edit) {
  const Block& block = (*edit.version)[edit.block];
  const Language language = edit.version->language();
  if (!edit.version->is_understood()) {
    add_module(path);
  } else if (block.is(documentation)) {
    visit_documentation(path, edit);
  } else if (code_.traces().runs_built_code && (language == Language::like_c || language == Language::go)) {
    visit_compiled(path, edit);
  } else if (!edit.imported.empty() && language != Language::go) {
    visit_import(path, edit);
  } else if (!stays_in_a_function(path, edit)) {
    const bool is_dealt_with =
        (language == Language::go && visit_go(path, edit)) || (language == Language::ruby && visit_ruby(path, edit));
    if (!is_dealt_with) visit_on_import(path, edit);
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
    if (edit.kind != EditKind::mention && is_definition)
      add_new_callers(outline[block].statement.name, traced->executed_by.empty());
    const bool is_in_signature = edit.kind == EditKind::own_text || edit.kind == EditKind::mention;
    if (block == edit.block ? is_definition && is_in_signature : is_definition || traced->holds_body) return true;
  }
  return false;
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

void EditReach::widen(const std::string& path) {
  if (code_.traces().is_isolated) {
    tests_ |= code_.tests_loading(path);
  } else if (folder_served_by(path) || code_.is_test_file(path)) {
    add_module(path);
  } else {
    tests_.set();
  }
}

}  // namespace smart_tests
