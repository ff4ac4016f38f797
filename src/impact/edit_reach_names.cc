// The part of EditReach that follows a name, a class or a whole module to the code that uses it.

#include <algorithm>

#include "base/sorted.h"
#include "impact/edit_reach.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

using enum StatementKind;

// A name in a string counts where code may be looked up by it, as in `getattr(x, "name")` or "package.module.Name". A
// table of bare names is no use of them: whoever picks one has to name it too.
bool is_a_use(const Mention& mention, std::string_view name) {
  if (mention.string.empty()) return !mention.is_definition;
  if (mention.string.contains(' ') || mention.string.contains('\n')) return false;
  const Outline& outline = mention.file->outline();
  return mention.string.size() > name.size() + 2 ? mention.is_member || mention.string.contains(':')
                                                 : outline[owner_of(outline, mention.block)].is(function);
}

// Whether the function mentions a variable of its file that is not what it was in the traces, such as a switch.
bool uses_an_edited_variable(const Outline& outline, BlockId function, const TracedFile& file) {
  return std::ranges::any_of(outline.children(0), [&](BlockId block) {
    return outline[block].is(variable) && !sorted_contains(file.variables, outline.digest(block)) &&
           outline.text(function).contains(outline[block].statement.name);
  });
}

}  // namespace

// Adds the tests that may depend on anything that importing the file has computed.
void EditReach::add_module(const std::string& path) {
  if (!modules_.insert(path).second) return;
  tests_ |= code_.tests_executing(path) | code_.tests_in(folder_served_by(path).value_or(path));
  if (code_.traces().is_isolated) {
    widen(path);
    return;
  }
  const auto file = code_.files().find(path);
  if (file == code_.files().end() || code_.is_test_file(path)) return;
  const Outline& outline = file->second.outline();
  if (!outline.is_understood()) {
    widen(path);
    return;
  }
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
  // A protocol decides by its content which objects are its instances.
  const std::string header = outline.own_text(type);
  const bool is_a_protocol = header.contains("Protocol") || outline.text(type).contains("__subclasshook__");
  bool is_used = follow(name, path, is_a_protocol ? Uses::all : Uses::of_a_class);
  const TracedFile* file = code_.traces().file(path);
  for (BlockId block = type; block < outline[type].next && file != nullptr; ++block) {
    const TracedFunction* method = file->function(outline[block].key);
    if (method == nullptr || method->executed_by.empty()) continue;
    add_users(method->executed_by, path);
    is_used = true;
  }
  if (!is_named_loosely) return is_used;
  for (const Mention& mention : code_.loose_mentions(name)) {
    enqueue(mention);
    is_used = true;
  }
  for (const TracedFile* data : code_.data_with(name)) add_users(data->read_by, data->path);
  return is_used;
}

// The traces do not show the calls that have been added since they were made. And an edit elsewhere, as of a switch,
// may have brought a function into use that had none.
void EditReach::add_new_callers(std::string_view name, bool was_unused) {
  if (name.empty() || is_special_name(name)) return;
  for (const Mention& mention : was_unused&& code_.has_drift() ? code_.mentions(name) : code_.recent_mentions(name)) {
    const Outline& outline = mention.file->outline();
    const TracedFile* file = code_.traces().file(mention.file->path());
    BlockId block = mention.block;
    while (block != 0 && (file == nullptr || file->function(outline[block].key) == nullptr))
      block = outline[block].parent;
    const TracedFunction* caller = file != nullptr ? file->function(outline[block].key) : nullptr;
    const bool is_new = was_unused || caller == nullptr || !sorted_contains(caller->calls, hash_of_name(name)) ||
                        (block != 0 && uses_an_edited_variable(outline, block, *file));
    if (is_new && is_a_use(mention, name) && definition_around(outline, mention.block) != name &&
        !outline[owner_of(outline, mention.block)].is(import))
      enqueue(mention);
  }
}

// Whether the name, as one file uses it in all its `own` mentions, stands for another thing than the one in `path`.
bool EditReach::means_another(std::span<const Mention> own, std::string_view name, const std::string& path) {
  const Outline& outline = own.front().file->outline();
  const auto& mentions = code_.mentions(name);
  bool is_another = defines(outline, name);
  for (const Mention& mention : own) {
    const BlockId owner = owner_of(outline, mention.block);
    if (!outline[owner].is(import)) continue;
    const auto module = imported_module(outline, owner);
    if (module == module_word(path)) return false;
    is_another |= std::ranges::any_of(mentions, [&](const Mention& other) {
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
  const auto& mentions = code_.mentions(name);
  for (const Mention& mention : mentions) {
    const Outline& outline = mention.file->outline();
    const bool is_there = mention.file->path() == path;
    // Another file may have a thing of its own with this name.
    if (std::exchange(previous, mention.file) != mention.file) {
      const Mention* end = std::find_if(&mention, mentions.data() + mentions.size(),
                                        [&](const Mention& each) { return each.file != previous; });
      is_hidden = !is_there && uses != Uses::in_its_file && means_another({&mention, end}, name, path);
    }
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

}  // namespace smart_tests
