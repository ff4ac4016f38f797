#include "evidence/file_diff.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "evidence/file_summary.h"
#include "evidence/source_lines.h"

namespace smart_tests {
namespace {

// The name of an edited definition weighs this much, where a term of an edited line weighs 1.
constexpr float k_name_weight = 3;
// A definition that uses an edited one gets this share of its weight, for up to so many steps.
constexpr float k_decay = 0.7F;
constexpr int k_most_steps = 3;

using Lines = std::span<const std::string_view>;

// Marks the lines that `others` lack. Between the common head and tail the order is ignored, which is much cheaper than
// a real diff, and good enough to tell what an edit is about.
std::vector<bool> edited_lines(Lines lines, Lines others) {
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(lines, others).in1 - lines.begin());
  std::size_t tail = 0;
  while (head + tail < std::min(lines.size(), others.size()) &&
         lines[lines.size() - 1 - tail] == others[others.size() - 1 - tail]) {
    ++tail;
  }
  std::unordered_map<std::string_view, int> unmatched;
  for (const auto line : others.subspan(head, others.size() - head - tail)) ++unmatched[line];
  std::vector<bool> edited(lines.size());
  for (std::size_t n = head; n + tail < lines.size(); ++n) edited[n] = --unmatched[lines[n]] < 0;
  return edited;
}

struct Definition {
  std::string_view name;
  std::size_t indent = 0;
  std::vector<Term> uses;  // The names in its body, which include those of the definitions inside it.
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
    if (!open.empty())
      for_each_identifier(lines[n], [&](std::string_view name) { all[open.back()].uses.push_back(name_term(name)); });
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

// Adds what one version of the file has and the other lacks.
void add_version(Lines lines, Lines others, bool is_source, FileDiff& diff) {
  const auto edited = edited_lines(lines, others);
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (edited[n]) for_each_identifier(lines[n], [&](std::string_view name) { add_identifier(name, 1, diff); });
  }
  if (!is_source) return;
  auto definitions = definitions_of(lines, edited);
  for (int step = 0; step <= k_most_steps; ++step) {
    for (const auto& each : definitions) {
      if (each.weight == 0) continue;
      raise_to(diff.edited_names[name_term(each.name)], each.weight);
      add_identifier(each.name, k_name_weight * each.weight, diff);
    }
    for (auto& each : definitions) {
      for (const Term used : each.uses) {
        if (const auto found = diff.edited_names.find(used); found != diff.edited_names.end())
          raise_to(each.weight, k_decay * found->second);
      }
    }
  }
}

}  // namespace

FileDiff diff_of(FileId file, std::string_view path, std::string_view before, std::string_view after) {
  FileDiff diff{.file = file};
  add_identifier(stem_of(path), k_name_weight * k_decay, diff);
  if (std::max(before.size(), after.size()) > k_largest_source || is_machine_written(before) ||
      is_machine_written(after))
    return diff;
  const auto old_lines = code_lines(before);
  const auto new_lines = code_lines(after);
  add_version(old_lines, new_lines, is_source_file(path), diff);
  add_version(new_lines, old_lines, is_source_file(path), diff);
  return diff;
}

}  // namespace smart_tests
