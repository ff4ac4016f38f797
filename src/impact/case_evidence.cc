#include "impact/case_evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/portable_math.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/path_index.h"
#include "evidence/file_kinds.h"
#include "evidence/source_lines.h"
#include "impact/scopes.h"

namespace smart_tests {
namespace {

struct CaseSource {
  const CodeFile* file = nullptr;
  BlockId block = 0;

  auto operator<=>(const CaseSource&) const = default;
};

// Finds the function that defines a case, by the last words of the case's name and class.
class CaseFinder {
 public:
  explicit CaseFinder(const CodeFiles& files, std::span<const TestEvidence> evidence) {
    std::vector<std::string> own_files;
    for (const auto& row : evidence) {
      if (own_files.empty() || row.test.escaped_name_of("file") != own_files.back())
        own_files.push_back(row.test.file());
    }
    sort_unique(own_files);
    const bool has_fileless = sorted_contains(own_files, "");
    for (const auto& [path, file] : files) {
      if (language_of(path) != Language::unknown &&
          (sorted_contains(own_files, path) || (has_fileless && is_test_by_name(path))))
        add(file);
    }
  }

  [[nodiscard]] CaseSource find(const TestPath& test) const {
    const std::string name = test.name_of("testcase");
    const auto function = name.substr(0, name.find_first_of("[(/ "));
    const std::string file = test.file();
    const std::string group = test.name_of("class");
    std::vector<CaseSource> found;
    const auto [from, to] = by_name_.equal_range(after_last(function, "."));
    for (auto each = from; each != to; ++each) {
      if (file.empty() || each->second.file->path() == file) found.push_back(each->second);
    }
    if (found.size() > 1) {
      std::erase_if(found, [&](const CaseSource& source) {
        const Outline& outline = source.file->outline();
        const Block& block = outline[source.block];
        const auto outer = block.parent != 0 ? outline[block.parent].statement.name : stem_of(source.file->path());
        return outer != after_last(group, ".") && !block.statement.label.contains("(" + group + ",");
      });
    }
    return found.size() == 1 ? found.front() : CaseSource();
  }

 private:
  void add(const CodeFile& file) {
    const Outline& outline = file.outline();
    for (BlockId block = 1; block < outline.blocks().size() && outline.is_understood();) {
      const bool is_function = outline[block].is(StatementKind::function);
      if (is_function) by_name_.emplace(outline[block].statement.name, CaseSource{&file, block});
      block = is_function ? outline[block].next : block + 1;
    }
  }

  std::unordered_multimap<std::string_view, CaseSource> by_name_;
};

// The keys of the edited cases of a test file. It gives nothing if something is edited that its cases may share.
std::optional<std::vector<std::uint32_t>> edited_cases(const ChangedFile& file, std::span<const std::uint32_t> cases) {
  if (!file.is_compared() || file.is_new()) return std::nullopt;
  std::vector<std::uint32_t> edited;
  for (const Edit& edit : file.edits()) {
    const Outline& outline = *edit.version;
    const BlockId owner = owner_of(outline, edit.block);
    const Block& block = outline[owner];
    const bool is_whole = owner == edit.block && (edit.kind == EditKind::added || edit.kind == EditKind::removed);
    const bool is_case =
        sorted_contains(cases, block.key) || (is_whole && lower(block.statement.name).starts_with("test"));
    const bool adds_an_import = edit.kind == EditKind::added && !edit.imported.empty() && edit.imported != "*";
    if (!is_case && !adds_an_import) return std::nullopt;
    for (BlockId inner = owner; inner < block.next; ++inner) edited.push_back(outline[inner].key);
  }
  sort_unique(edited);
  return edited;
}

void spare_unedited_cases(const std::deque<ChangedFile>& changed, std::span<const CaseSource> sources,
                          std::span<TestEvidence> evidence) {
  for (const auto& file : changed) {
    std::vector<std::size_t> rows;
    std::vector<std::uint32_t> cases;
    for (std::size_t n = 0; n < sources.size(); ++n) {
      if (sources[n].file == nullptr || sources[n].file->path() != file.path()) continue;
      rows.push_back(n);
      cases.push_back(file.outline()[sources[n].block].key);
    }
    sort_unique(cases);
    const auto edited = rows.empty() ? std::nullopt : edited_cases(file, cases);
    for (const auto n : rows)
      evidence[n].is_spared = edited && !sorted_contains(*edited, file.outline()[sources[n].block].key);
  }
}

// The lines that only one of the versions has, wherever they stand.
std::vector<std::string_view> edited_lines(std::string_view before, std::string_view after) {
  if (is_machine_written(before) || is_machine_written(after)) return {};
  std::unordered_map<std::string_view, int> counts;
  for (const auto line : lines_of(before)) ++counts[trim(line)];
  for (const auto line : lines_of(after)) --counts[trim(line)];
  std::vector<std::string_view> edited;
  for (const auto& [line, count] : counts) {
    if (count != 0) edited.push_back(line);
  }
  return edited;
}

// The terms that a text shares with the diff, and how many words it has.
struct Overlap {
  std::vector<Term> terms;
  std::size_t length = 0;
};

class TextScorer {
 public:
  // The diff's terms are those of its edited lines, comments included, and the names of the edited definitions. Edits
  // to tests are left out, since they would lead to those tests only.
  explicit TextScorer(const std::deque<ChangedFile>& changed) {
    std::vector<Term> terms;
    const auto add = [&](std::string_view text) {
      for_each_identifier(text, [&](std::string_view word) { append_terms(word, terms); });
    };
    for (const auto& file : changed) {
      if (is_among_tests(file.path())) {
        if (!is_source_file(file.path())) add(stem_of(file.path()));
        continue;
      }
      for (const auto line : edited_lines(file.before(), file.after())) add(line);
      for (const Edit& edit : file.edits()) {
        const Outline& outline = *edit.version;
        for (BlockId block = edit.block; block != 0; block = outline[block].parent) {
          if (runs_on_import(outline, block)) add(outline[block].statement.name);
        }
      }
    }
    for (const Term term : terms) cases_with_[term] = 0;
  }

  Overlap overlap_of(std::string_view text) {
    Overlap overlap;
    words_.clear();
    for_each_identifier(text, [&](std::string_view word) { words_.emplace_back(term_of(word), word); });
    std::ranges::sort(words_, {}, &decltype(words_)::value_type::first);
    words_.erase(std::ranges::unique(words_, {}, &decltype(words_)::value_type::first).begin(), words_.end());
    overlap.length = words_.size();
    for (const auto& [hash, word] : words_) append_terms(word, overlap.terms);
    std::erase_if(overlap.terms, [&](Term term) { return !cases_with_.contains(term); });
    sort_unique(overlap.terms);
    return overlap;
  }

  // Gives each the sum of its terms' squared rarities, for its length, as a multiple of the mean.
  std::vector<double> scores_of(std::span<const Overlap> cases) {
    for (const auto& each : cases) {
      for (const Term term : each.terms) ++cases_with_[term];
    }
    std::vector<double> scores;
    double total = 0;
    for (const auto& each : cases) {
      double sum = 0;
      for (const Term term : each.terms) {
        const double rarity = portable_log(static_cast<double>(cases.size() + 1) / cases_with_[term]);
        sum += rarity * rarity;
      }
      total += scores.emplace_back(sum * sum / static_cast<double>(each.length + 1));
    }
    for (double& score : scores) score = total > 0 ? score * static_cast<double>(cases.size()) / total : 0;
    return scores;
  }

 private:
  std::unordered_map<Term, std::uint32_t> cases_with_;  // For each term of the diff.
  std::vector<std::pair<Term, std::string_view>> words_;
};

void add_to(Overlap& overlap, const Overlap& more) {
  append(overlap.terms, more.terms);
  sort_unique(overlap.terms);
  overlap.length += more.length;
}

void add_data_files(const CodeFiles& files, const Traces& traces, std::span<const TestEvidence> evidence,
                    TextScorer& scorer, std::span<Overlap> cases) {
  PathIndex positions;
  for (std::uint32_t n = 0; n < evidence.size(); ++n) positions.add(evidence[n].test, n);
  for (const auto& traced : traces.files) {
    const auto file = traced.is_code ? files.end() : files.find(traced.path);
    if (file == files.end() || is_machine_written(file->second.text())) continue;
    const Overlap data = scorer.overlap_of(file->second.text());
    traced.read_by.tests.for_each_run([&](TraceNumber first, std::uint32_t count) {
      for (const auto& test : std::span(traces.tests).subspan(first, count)) {
        if (const auto n = positions.find(test.path)) add_to(cases[*n], data);
      }
    });
  }
}

}  // namespace

void add_case_evidence(const CodeFiles& files, const std::deque<ChangedFile>& changed, const Traces& traces,
                       std::span<TestEvidence> evidence) {
  const CaseFinder finder(files, evidence);
  std::vector<CaseSource> sources;
  TextScorer scorer(changed);
  std::map<CaseSource, Overlap> bodies;
  std::vector<Overlap> cases;
  for (const auto& row : evidence) {
    const CaseSource& source = sources.emplace_back(finder.find(row.test));
    Overlap& overlap = cases.emplace_back(scorer.overlap_of(
        fmt::format("{} {}", after_last(row.test.name_of("class"), "."), row.test.name_of("testcase"))));
    if (source.file == nullptr) continue;
    const auto [body, is_new] = bodies.try_emplace(source);
    if (is_new) body->second = scorer.overlap_of(source.file->outline().text(source.block));
    add_to(overlap, body->second);
  }
  add_data_files(files, traces, evidence, scorer, cases);
  const auto scores = scorer.scores_of(cases);
  for (std::size_t n = 0; n < evidence.size(); ++n) evidence[n].similarity = static_cast<float>(scores[n]);
  spare_unedited_cases(changed, sources, evidence);
}

}  // namespace smart_tests
