#include "impact/outline.h"

#include <algorithm>

#include "base/digest.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

// Deeper lines count as part of their parent, which bounds the work for any file.
constexpr std::size_t k_deepest = 24;

std::string_view without_layout(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n")));
  return text;
}

bool is_decorator(std::string_view line, Language language) {
  return (line.starts_with('@') && language != Language::ruby) ||
         (line.starts_with("#[") && language == Language::like_c);
}

// Whether the line goes on with the statement that began at its indentation, as a closing bracket does.
bool continues_statement(std::string_view line, Language language) {
  if (language == Language::python) return false;
  if (language != Language::ruby) return line.starts_with('{') || line.starts_with('>');
  const auto word = line.substr(0, std::ranges::find_if_not(line, is_identifier_character) - line.begin());
  return word == "end" || word == "rescue" || word == "ensure";
}

// A block that later lines may still belong to.
struct Open {
  BlockId block;
  std::uint32_t indent;
  std::uint32_t depth;
  bool is_decorating;  // Only decorators have been seen of it so far.
};

bool closes_bracket(std::string_view line) {
  return line.starts_with(')') || line.starts_with(']') || line.starts_with('}');
}

bool lies_in(const Open& outer, const CodeLine& line, std::string_view text, Language language) {
  if (line.depth != outer.depth) return line.depth > outer.depth;
  if (closes_bracket(text)) return false;
  return line.indent > outer.indent ||
         (line.indent == outer.indent && (outer.is_decorating || continues_statement(text, language)));
}

// An annotation may share its line with what it annotates.
bool has_only_a_decorator(std::string_view line, Language language) {
  return is_decorator(line, language) &&
         (language == Language::python || (!line.ends_with('{') && !line.ends_with(';')));
}

}  // namespace

Outline::Outline(std::string_view path, std::string_view source)
    : language_(language_of(path)), code_(code_text_of(source, language_)) {
  find_blocks();
  for (BlockId id = 1; id < blocks_.size(); ++id) describe(id);
}

void Outline::find_blocks() {
  const auto size = static_cast<std::uint32_t>(code_.text.size());
  blocks_.push_back({.first_line = 1, .end = size});
  std::vector<Open> open;
  const auto close = [&](std::uint32_t end, std::uint32_t last_line) {
    Block& block = blocks_[open.back().block];
    block.end = end;
    block.last_line = last_line;
    block.next = static_cast<BlockId>(blocks_.size());
    open.pop_back();
  };
  std::uint32_t previous = 0;
  for (std::size_t n = 0; n < code_.lines.size(); previous = code_.lines[n++].number) {
    const CodeLine& line = code_.lines[n];
    const auto text = without_layout(between(line.start, n + 1 < code_.lines.size() ? code_.lines[n + 1].start : size));
    while (!open.empty() && !lies_in(open.back(), line, text, language_)) close(line.start, previous);
    if (!open.empty()) {
      Open& outer = open.back();
      const bool is_level = line.depth == outer.depth && line.indent == outer.indent;
      if (outer.is_decorating && is_level && !is_decorator(text, language_)) {
        outer.is_decorating = false;
        blocks_[outer.block].head = line.start;
      }
      if (outer.is_decorating || is_level || closes_bracket(text) || open.size() >= k_deepest) continue;
    }
    blocks_.push_back({.parent = open.empty() ? 0 : open.back().block,
                       .first_line = line.number,
                       .start = line.start,
                       .head = line.start});
    open.push_back(
        {static_cast<BlockId>(blocks_.size() - 1), line.indent, line.depth, has_only_a_decorator(text, language_)});
  }
  while (!open.empty()) close(size, previous);
  blocks_.front().last_line = previous;
  blocks_.front().next = static_cast<BlockId>(blocks_.size());
}

void Outline::describe(BlockId id) {
  Block& block = blocks_[id];
  block.statement = statement_of(without_layout(between(block.head, block.end)), language_);
  if (block.statement.label.empty())
    block.statement.label =
        without_layout(between(block.head, block.next > id + 1 ? blocks_[id + 1].start : block.end));
  // Within brackets, a string on a line of its own is an argument or an entry.
  if (block.is(StatementKind::documentation) && code_.text[block.start] != '\n')
    block.statement.kind = StatementKind::other;
  BlockId outer = block.parent;
  while (blocks_[outer].is(StatementKind::control)) outer = blocks_[outer].parent;
  block.key = static_cast<std::uint32_t>(stable_hash(block.statement.label, blocks_[outer].key));
}

std::string_view Outline::between(std::size_t from, std::size_t to) const {
  return std::string_view(code_.text).substr(from, std::max(from, to) - from);
}

std::vector<BlockId> Outline::children(BlockId block) const {
  std::vector<BlockId> found;
  for (BlockId child = block + 1; child < blocks_[block].next; child = blocks_[child].next) found.push_back(child);
  return found;
}

std::string_view Outline::text(BlockId block) const {
  return between(blocks_[block].start, blocks_[block].end);
}

std::string_view Outline::decorators(BlockId block) const {
  return between(blocks_[block].start, blocks_[block].head);
}

std::string Outline::own_text(BlockId block) const {
  std::string own;
  std::size_t at = blocks_[block].head;
  for (const BlockId child : children(block)) {
    own += between(at, blocks_[child].start);
    at = blocks_[child].end;
  }
  own += between(at, blocks_[block].end);
  if (own.ends_with(',')) own.pop_back();
  return own;
}

std::uint32_t Outline::digest(BlockId block) const {
  auto whole = text(block);
  if (whole.ends_with(',')) whole.remove_suffix(1);
  if (whole.starts_with(' ')) whole.remove_prefix(1);
  return static_cast<std::uint32_t>(stable_hash(whole));
}

std::string_view Outline::string_at(std::size_t offset) const {
  const auto found =
      std::ranges::upper_bound(code_.strings, offset, {}, &std::pair<std::uint32_t, std::uint32_t>::second);
  return found != code_.strings.end() && found->first <= offset ? between(found->first, found->second) : "";
}

BlockId Outline::block_at(std::size_t offset) const {
  auto block = static_cast<BlockId>(std::ranges::upper_bound(blocks_, offset, {}, &Block::start) - blocks_.begin() - 1);
  while (block != 0 && blocks_[block].end <= offset) block = blocks_[block].parent;
  return block;
}

BlockId Outline::block_of_lines(std::uint32_t first, std::uint32_t last) const {
  const auto after = std::ranges::upper_bound(blocks_, std::max(first, 1U), {}, &Block::first_line);
  auto block = static_cast<BlockId>(after - blocks_.begin() - 1);
  // A block may end in a string of many lines, so it is taken to reach up to the next one.
  const auto holds_last = [&](const Block& each) {
    return each.last_line >= last || each.next == blocks_.size() || blocks_[each.next].first_line > last;
  };
  while (block != 0 && (blocks_[block].last_line < first || !holds_last(blocks_[block]))) block = blocks_[block].parent;
  return block;
}

std::uint32_t hash_of_name(std::string_view name) {
  return static_cast<std::uint32_t>(stable_hash(name));
}

}  // namespace smart_tests
