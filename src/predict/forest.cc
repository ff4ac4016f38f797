#include "predict/forest.h"

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {
namespace {

// Raise the number when the features change.
constexpr std::string_view k_header = "smart-tests prior 1";

const Forest::Node& child_of(const Forest::Tree& tree, const Forest::Node& node, const FeatureRow& row) {
  return tree[node.left + (row[node.feature] >= node.threshold ? 1 : 0)];
}

// A leaf is written as "value", and any other node as "value:feature:threshold:left".
Forest::Node parse_node(std::string_view text, std::size_t index, std::size_t nodes) {
  const auto parts = split(text, ":");
  const auto value = parse_number(parts[0]);
  if (!value || *value < -100 || *value > 100 || (parts.size() != 1 && parts.size() != 4))
    throw Error("'{:.40}' is not a node of a tree", text);
  Forest::Node node{.value = static_cast<float>(*value)};
  if (parts.size() == 1) return node;
  const auto number = [&](std::size_t part, std::size_t lowest, std::size_t limit) {
    const auto read = static_cast<std::size_t>(parse_integer(parts[part]).value_or(-1));
    if (read < lowest || read >= limit) throw Error("'{:.40}' is out of range", text);
    return read;
  };
  node.feature = static_cast<Feature>(number(1, 0, k_features));
  node.threshold = static_cast<std::uint8_t>(number(2, 0, 256));
  node.left = static_cast<std::uint16_t>(number(3, index + 1, std::min<std::size_t>(nodes - 1, 65'535)));
  return node;
}

}  // namespace

double Forest::margin(const FeatureRow& row) const {
  double sum = 0;
  for (const auto& tree : trees) {
    const Node* node = tree.data();
    while (node->left != 0) node = &child_of(tree, *node, row);
    sum += node->value;
  }
  return sum;
}

// A single walk down a tree waits for memory at every step. Walking several rows together lets those waits overlap.
std::vector<double> Forest::margins(std::span<const FeatureRow* const> rows) const {
  constexpr std::size_t k_together = 64;
  std::vector<double> sums(rows.size());
  for (std::size_t first = 0; first < rows.size(); first += k_together) {
    const auto block = rows.subspan(first, std::min(k_together, rows.size() - first));
    for (const auto& tree : trees) {
      std::array<std::uint16_t, k_together> places{};
      for (unsigned unfinished = tree.front().left; unfinished != 0;) {
        unfinished = 0;
        for (std::size_t n = 0; n < block.size(); ++n) {
          const Node& node = tree[places[n]];
          const auto child =
              static_cast<std::uint16_t>(node.left + ((*block[n])[node.feature] >= node.threshold ? 1 : 0));
          places[n] = node.left == 0 ? places[n] : child;
          unfinished |= tree[places[n]].left;
        }
      }
      for (std::size_t n = 0; n < block.size(); ++n) sums[first + n] += tree[places[n]].value;
    }
  }
  return sums;
}

void Forest::attribute(const FeatureRow& row, EvidenceWeights& weights) const {
  std::array<double, k_features> by_feature{};
  for (const auto& tree : trees) {
    for (const Node* node = tree.data(); node->left != 0;) {
      const Node& child = child_of(tree, *node, row);
      by_feature[static_cast<std::size_t>(node->feature)] += child.value - node->value;
      node = &child;
    }
  }
  for (std::size_t n = 0; n < k_features; ++n)
    weights[static_cast<std::size_t>(evidence_of(static_cast<Feature>(n)))] += by_feature[n];
}

std::string Forest::text() const {
  std::string lines = std::string(k_header) + "\n";
  for (const auto& tree : trees) {
    for (const auto& node : tree) {
      lines += fmt::format("{:.4f}", node.value);
      if (node.left != 0) lines += fmt::format(":{}:{}:{}", static_cast<int>(node.feature), node.threshold, node.left);
      lines += &node == &tree.back() ? '\n' : ' ';
    }
  }
  return lines;
}

Forest Forest::parse(std::string_view text) {
  const auto lines = lines_of(trim(text));
  if (lines.empty() || trim(lines[0]) != k_header)
    throw Error("not a prior of this version: make one with `smart-tests train`");
  Forest forest;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    if (trim(lines[line]).empty()) continue;
    const auto nodes = split(trim(lines[line]), " ");
    Tree& tree = forest.trees.emplace_back();
    about(fmt::format("line {}", line + 1), [&] {
      for (const auto node : nodes) tree.push_back(parse_node(node, tree.size(), nodes.size()));
    });
  }
  return forest;
}

}  // namespace smart_tests
