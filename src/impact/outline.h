#pragma once

// The statements of a source file as a tree. A block is a line, with the lines after it that are indented further or
// lie within its brackets.
//
// The outline does not have to be right about what is a function. The runtime says where functions are, and whatever it
// has not vouched for is treated as code that runs on import, which selects more tests and not fewer.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "impact/statements.h"

namespace smart_tests {

// A place in `Outline::blocks`. The whole file is block 0.
using BlockId = std::uint32_t;

struct Block {
  Statement statement;
  std::uint32_t key = 0;  // A hash of its label and of those around it, which stays the same when the block is edited.
  BlockId parent = 0;
  BlockId next = 0;  // The first block that is not inside this one.
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  // Offsets into the outline's text. Its decorators lie between `start` and `head`.
  std::uint32_t start = 0;
  std::uint32_t head = 0;
  std::uint32_t end = 0;

  [[nodiscard]] bool is(StatementKind kind) const { return statement.kind == kind; }
  [[nodiscard]] bool is_decorated() const { return head > start; }
};

// It cannot be moved, since its blocks point into its text.
class Outline {
 public:
  Outline(std::string_view path, std::string_view source);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;
  ~Outline() = default;

  [[nodiscard]] bool is_understood() const { return code_.is_understood; }
  [[nodiscard]] Language language() const { return language_; }
  // In the order of the file, so the blocks inside one follow it.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] const Block& operator[](BlockId block) const { return blocks_[block]; }
  [[nodiscard]] std::vector<BlockId> children(BlockId block) const;

  // With its decorators, and with the blocks inside it.
  [[nodiscard]] std::string_view text(BlockId block) const;
  [[nodiscard]] std::string_view decorators(BlockId block) const;
  // Without either of those.
  [[nodiscard]] std::string own_text(BlockId block) const;
  [[nodiscard]] std::uint32_t digest(BlockId block) const;

  // The string, with its quotes, that holds this offset of `text(0)`. It is empty if there is none.
  [[nodiscard]] std::string_view string_at(std::size_t offset) const;

  // The innermost block that holds this offset of `text(0)`, or these lines.
  [[nodiscard]] BlockId block_at(std::size_t offset) const;
  [[nodiscard]] BlockId block_of_lines(std::uint32_t first, std::uint32_t last) const;

 private:
  void find_blocks();
  void describe(BlockId id);
  [[nodiscard]] std::string_view between(std::size_t from, std::size_t to) const;

  Language language_;
  CodeText code_;
  std::vector<Block> blocks_;
};

// The hash by which traces know a name.
std::uint32_t hash_of_name(std::string_view name);

}  // namespace smart_tests
