#include "relevance/file_diff.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "relevance/file_summary.h"
#include "relevance/source_lines.h"

namespace smart_tests {
namespace {

constexpr float k_name_weight = 3;  // Against a term of an edited line.
constexpr float k_passed_on = 0.7F;
constexpr int k_rounds = 3;

using Lines = std::span<const std::string_view>;

// Those of `lines` that `others` lack. Where lines repeat, it is enough to find one nearby.
std::vector<bool> edited_lines(Lines lines, Lines others) {
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(lines, others).in1 - lines.begin());
  std::size_t tail = 0;
  while (head + tail < std::min(lines.size(), others.size()) &&
         lines[lines.size() - 1 - tail] == others[others.size() - 1 - tail]) {
    ++tail;
  }
  std::unordered_map<std::string_view, int> spare;
  for (const auto line : others.subspan(head, others.size() - head - tail)) ++spare[line];
  std::vector<bool> edited(lines.size());
  for (std::size_t n = head; n + tail < lines.size(); ++n) edited[n] = --spare[lines[n]] < 0;
  return edited;
}

struct Definition {
  std::string_view name;
  std::size_t indent = 0;
  std::vector<Term> uses;  // With the definitions inside it.
  float weight = 0;
};

// A definition holds the lines after it that are indented further.
std::vector<Definition> definitions_of(Lines lines, const std::vector<bool>& edited) {
  std::vector<Definition> all;
  std::vector<std::size_t> open;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const auto indent = lines[n].find_first_not_of(" \t");
    if (indent == std::string_view::npos) continue;
    const bool continues = lines[n][indent] == ')' || lines[n][indent] == '{' || lines[n][indent] == '#';
    while (!continues && !open.empty() && all[open.back()].indent >= indent) open.pop_back();
    for (const auto identifier : identifiers_of(open.empty() ? "" : lines[n]))
      all[open.back()].uses.push_back(name_term(identifier));
    if (const auto name = defined_name(lines[n]); !name.empty()) {
      open.push_back(all.size());
      all.push_back({.name = name, .indent = indent});
    }
    if (edited[n] && !open.empty()) all[open.back()].weight = 1;
  }
  return all;
}

void raise_to(float& weight, float least) {
  weight = std::max(weight, least);
}

void add_identifier(std::string_view identifier, float weight, FileDiff& diff) {
  std::vector<Term> terms;
  append_terms(identifier, terms);
  for (const Term term : terms) raise_to(diff.terms[term], term == terms.front() ? weight : weight / 2);
}

void add_side(Lines lines, Lines others, FileDiff& diff) {
  const auto edited = edited_lines(lines, others);
  for (std::size_t n = 0; n < lines.size(); ++n) {
    for (const auto identifier : identifiers_of(edited[n] ? lines[n] : "")) add_identifier(identifier, 1, diff);
  }
  if (!is_source_file(diff.path)) return;
  auto definitions = definitions_of(lines, edited);
  for (int round = 0; round <= k_rounds; ++round) {
    for (const auto& each : definitions) {
      if (each.weight == 0) continue;
      raise_to(diff.touched[name_term(each.name)], each.weight);
      add_identifier(each.name, k_name_weight * each.weight, diff);
    }
    for (auto& each : definitions) {
      for (const Term used : each.uses) {
        if (const auto found = diff.touched.find(used); found != diff.touched.end())
          raise_to(each.weight, k_passed_on * found->second);
      }
    }
  }
}

}  // namespace

FileDiff diff_of(std::string path, std::string_view before, std::string_view after) {
  FileDiff diff{.path = std::move(path)};
  add_identifier(before_first(base_name(diff.path), "."), k_name_weight * k_passed_on, diff);
  if (std::max(before.size(), after.size()) > k_largest_source || is_unreadable(before) || is_unreadable(after))
    return diff;
  const auto old_lines = code_lines(before);
  const auto new_lines = code_lines(after);
  add_side(old_lines, new_lines, diff);
  add_side(new_lines, old_lines, diff);
  return diff;
}

}  // namespace smart_tests
