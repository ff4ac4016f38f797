#include "impact/edits.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <unordered_map>

#include "base/sorted.h"
#include "evidence/source_lines.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

using enum StatementKind;

bool is_outer_import(const Outline& outline, BlockId block) {
  return outline[block].is(import) && runs_on_import(outline, block);
}

// Each name with the module that it comes from, and with the key of the block that the import lies in.
using Imports = std::map<std::tuple<std::string_view, std::string_view, std::uint32_t>, BlockId>;

void add_import(const Outline& outline, BlockId block, Imports& imports) {
  std::string_view names = outline.text(block);
  std::string_view module;
  if (outline.language() == Language::python && names.contains("from")) {
    module = names.substr(0, names.rfind("import", names.find_first_of("(,")));
    names.remove_prefix(module.size());
  } else if (const auto quote = names.find_first_of("\"'");
             quote != std::string_view::npos && outline.language() != Language::go) {
    module = names.substr(quote);
    names = names.substr(0, quote);
  }
  const auto add = [&](std::string_view name) { imports[{name, module, outline[outline[block].parent].key}] = block; };
  bool binds_a_name = false;
  for_each_identifier(names, [&](std::string_view name) {
    if (contains(std::initializer_list<std::string_view>{"import", "export", "from", "as", "type", "static"}, name))
      return;
    add(name == "_" ? "*" : name);
    binds_a_name = true;
  });
  if (!binds_a_name || names.ends_with('*') || names.ends_with("*;")) add("*");
}

Imports imports_of(const Outline& outline) {
  Imports imports;
  for (BlockId block = 1; block < outline.blocks().size(); ++block) {
    if (is_outer_import(outline, block)) add_import(outline, block, imports);
  }
  return imports;
}

class Comparison {
 public:
  Comparison(const Outline& before, const Outline& after) : before_(before), after_(after) {}

  std::vector<Edit> edits() && {
    compare_children(0, 0);
    const Imports old_imports = imports_of(before_);
    const Imports new_imports = imports_of(after_);
    for (const auto& [binding, block] : old_imports) {
      if (!new_imports.contains(binding)) edits_.push_back({&before_, block, EditKind::removed, std::get<0>(binding)});
    }
    for (const auto& [binding, block] : new_imports) {
      if (!old_imports.contains(binding)) edits_.push_back({&after_, block, EditKind::added, std::get<0>(binding)});
    }
    return std::move(edits_);
  }

 private:
  void compare(BlockId old_block, BlockId block) {
    const std::size_t found = edits_.size();
    if (before_.decorators(old_block) != after_.decorators(block))
      edits_.push_back({&after_, block, EditKind::decorators});
    const bool has_imports = compare_children(old_block, block);
    // If nothing else explains the difference, a line has moved from one branch to another, or a class has its methods
    // in another order.
    const bool is_class = after_[block].is(type);
    const bool is_of_another_kind = before_[old_block].statement.kind != after_[block].statement.kind;
    if (is_of_another_kind) {
      edits_.push_back({&before_, old_block, EditKind::removed});
      edits_.push_back({&after_, block, EditKind::added});
    } else if (before_.own_text(old_block) != after_.own_text(block) ||
               (edits_.size() == found && !is_class && !has_imports)) {
      edits_.push_back({&after_, block, EditKind::own_text});
    }
  }

  // Pairs each of the `blocks` that has no partner yet with the first of the `old_blocks` that is left and has its
  // hash.
  void pair_up(std::vector<BlockId>& old_blocks, const std::vector<BlockId>& blocks, std::vector<BlockId>& partners,
               const auto& hash_of) {
    std::unordered_map<std::uint32_t, std::vector<BlockId*>> waiting;
    for (BlockId& old_block : old_blocks | std::views::reverse) {
      if (old_block != 0) waiting[hash_of(before_, old_block)].push_back(&old_block);
    }
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      const auto found = partners[n] == 0 ? waiting.find(hash_of(after_, blocks[n])) : waiting.end();
      if (found == waiting.end() || found->second.empty()) continue;
      partners[n] = std::exchange(*found->second.back(), 0);
      found->second.pop_back();
    }
  }

  // Returns whether there were imports among them, which are compared elsewhere.
  bool compare_children(BlockId old_parent, BlockId parent) {
    auto old_blocks = before_.children(old_parent);
    auto blocks = after_.children(parent);
    const auto imports = std::erase_if(old_blocks, [&](BlockId each) { return is_outer_import(before_, each); }) +
                         std::erase_if(blocks, [&](BlockId each) { return is_outer_import(after_, each); });
    std::vector<BlockId> partners(blocks.size());
    pair_up(old_blocks, blocks, partners, [](const Outline& outline, BlockId block) { return outline.digest(block); });
    pair_up(old_blocks, blocks, partners, [](const Outline& outline, BlockId block) { return outline[block].key; });
    BlockId latest = 0;
    for (std::size_t n = 0; n < blocks.size(); ++n) {
      const BlockId block = blocks[n];
      if (partners[n] == 0) {
        edits_.push_back({&after_, block, EditKind::added});
        continue;
      }
      if (before_.digest(partners[n]) != after_.digest(block)) compare(partners[n], block);
      if (!depends_on_order(block)) continue;
      if (partners[n] < latest) edits_.push_back({&after_, block, EditKind::added});
      latest = std::max(latest, partners[n]);
    }
    for (const BlockId old_block : old_blocks) {
      if (old_block != 0) edits_.push_back({&before_, old_block, EditKind::removed});
    }
    return imports > 0;
  }

  [[nodiscard]] bool depends_on_order(BlockId id) const {
    const Block& block = after_[id];
    const bool only_defines = block.is(function) || block.is(type) || block.is(declaration);
    return !only_defines || block.is_decorated() || !runs_on_import(after_, id);
  }

  const Outline& before_;
  const Outline& after_;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> edits_between(const Outline& before, const Outline& after) {
  return Comparison(before, after).edits();
}

}  // namespace smart_tests
