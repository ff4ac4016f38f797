#include "impact/change_reach.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/path_index.h"
#include "evidence/file_kinds.h"
#include "impact/drift.h"
#include "impact/edit_reach.h"
#include "impact/scopes.h"
#include "impact/unseen_files.h"

namespace smart_tests {
namespace {

// Beyond this many, edits are followed together. They then share one weight.
constexpr std::size_t k_most_weighed_edits = 200;
// How many blocks the edits of a change may lead to.
constexpr std::size_t k_most_steps = 100'000;
constexpr std::size_t k_few_steps = 100;

// The block whose edits all affect the same tests: the innermost function, or else the edited block itself.
BlockId unit_of(const Edit& edit) {
  const Outline& outline = *edit.version;
  for (BlockId block = outline[edit.block].parent; block != 0; block = outline[block].parent) {
    if (outline[block].is(StatementKind::function)) return block;
  }
  return edit.block;
}

class ChangeReach {
 public:
  ChangeReach(TracedCode& code, const Change& change)
      : code_(code),
        traces_(code.traces()),
        change_(change),
        all_(code),
        rows_(traces_.tests.size()),
        most_(rows_.size()) {}

  void add_file(const ChangedFile& file) {
    const std::string& path = file.path();
    const TracedFile* traced = traces_.file(path);
    const bool is_read = add_readers(file);
    // A test that could not be followed may read any file.
    has_effect_ |= !is_source_file(path) && !is_for_people(path);
    if (traced != nullptr && traced->is_code) {
      add_code(file);
    } else if (would_be_seen_as_code(code_, path)) {
      add_untraced_code(file);
    } else if (!is_read && !would_be_seen_as_data(traces_, path) && !is_for_people(path) &&
               !sorted_contains(change_.harmless, path)) {
      impact_.unaccounted.push_back(path);
    }
  }

  Impact finish(std::span<TestEvidence> evidence) && {
    for (const std::string* path : edited_code_) all_.add_a_loader(*path);
    const TestSet unsure = has_effect_ ? unsure_tests() : code_.no_tests();
    const bool has_weights = scale_weights(unsure);
    PathIndex positions;
    for (std::uint32_t n = 0; n < evidence.size(); ++n) positions.add(evidence[n].test, n);
    // A candidate may hold several traced tests, and is affected if any of them is.
    std::vector<bool> is_traced(evidence.size());
    std::vector<bool> is_affected(evidence.size());
    for (TraceNumber test = 0; test < rows_.size(); ++test) {
      positions.for_each_holder(traces_.tests[test].path, [&](std::uint32_t n) {
        is_traced[n] = true;
        if (all_.tests()[test] || unsure[test]) is_affected[n] = true;
        if (rows_[test].execution <= evidence[n].execution) return;
        rows_[test].test = evidence[n].test;
        evidence[n] = rows_[test];
      });
    }
    for (std::size_t n = 0; n < evidence.size(); ++n) {
      if (!is_traced[n]) evidence[n].execution = has_weights ? 1 : 0;
      if (is_traced[n] && !is_affected[n]) impact_.unaffected.push_back(evidence[n].test);
    }
    return std::move(impact_);
  }

 private:
  // Makes each weight a multiple of the mean, which the `unsure` tests get at least. Returns whether there were any.
  bool scale_weights(const TestSet& unsure) {
    float total = 0;
    for (const auto& row : rows_) total += row.execution;
    const float scale = total > 0 ? static_cast<float>(rows_.size()) / total : 0;
    for (TraceNumber test = 0; test < rows_.size(); ++test)
      rows_[test].execution = std::max(rows_[test].execution * scale, unsure[test] ? 1.0F : 0);
    return total > 0;
  }

  // Returns whether that accounts for the file. A new data file counts for the tests that read others of its kind
  // there.
  bool add_readers(const ChangedFile& file) {
    const std::string& path = file.path();
    const TracedFile* traced = traces_.file(path);
    bool is_read = traced != nullptr && !traced->read_by.empty();
    EditReach reach(code_);
    reach.add_readers(path);
    const bool comes_or_goes = file.is_new() || sorted_contains(change_.deleted, path);
    if (comes_or_goes && folder_of(path).empty()) reach.add_readers("");
    for (auto folder = folder_of(path); (traced == nullptr || comes_or_goes) && !folder.empty();
         folder = folder_of(folder))
      reach.add_readers(std::string(folder));
    if (traced == nullptr && !is_source_file(path)) {
      reach.add_tests_that_name(base_name(path));
      const bool has_read_others = add_readers_of_its_kind(path, reach);
      is_read = has_read_others && file.is_new();
    }
    weigh(reach, path, 0);
    has_effect_ |= is_read;
    return is_read;
  }

  // Returns whether tests have read any data file with the same extension in the file's folder.
  bool add_readers_of_its_kind(const std::string& path, EditReach& reach) const {
    if (folder_of(path).empty()) return false;
    bool has_any = false;
    for (const auto& other : traces_.files) {
      if (other.is_code || folder_of(other.path) != folder_of(path) || extension_of(other.path) != extension_of(path))
        continue;
      reach.add_readers(other.path);
      has_any = true;
    }
    return has_any;
  }

  void add_code(const ChangedFile& file) {
    const std::string& path = file.path();
    if (!file.is_compared() || file.is_new()) {
      EditReach reach(code_);
      reach.add_whole_file(path);
      weigh(reach, path, 0);
    } else {
      add_edits(file);
    }
    if (!file.is_compared() || !file.edits().empty()) edited_code_.push_back(&path);
    has_effect_ |=
        !file.is_compared() || std::ranges::any_of(file.edits(), [&](const Edit& edit) { return runs(edit); });
  }

  // The file is newer than the traces, or no test has loaded it.
  void add_untraced_code(const ChangedFile& file) {
    const std::string& path = file.path();
    if (file.is_compared() && std::ranges::none_of(file.edits(), [&](const Edit& edit) { return runs(edit); })) return;
    has_effect_ = true;

    // If nothing near it was traced, the tests may be using a copy of it that is installed elsewhere.
    const auto is_near = [&](const TracedFile& other) {
      return other.is_code && folder_of(other.path) == folder_of(path);
    };
    if (std::ranges::none_of(traces_.files, is_near)) impact_.untraced.push_back(path);
    // Only an edit can import a file that is new, and the tests of that edit are taken anyway.
    if (!file.is_new() && code_.may_be_imported_now(path)) add_code(file);
  }

  // Whether the edit is of something that a test could execute.
  [[nodiscard]] bool runs(const Edit& edit) const {
    const Outline& outline = *edit.version;
    for (BlockId block = edit.block; block != 0; block = outline[block].parent) {
      if (outline[block].is(StatementKind::declaration) && runs_on_import(outline, block))
        return !traces_.ignores_types;
    }
    return !outline[edit.block].is(StatementKind::documentation);
  }

  // Where the edited function begins in the new version of its file. Gives 0 if it is gone.
  [[nodiscard]] static std::uint32_t line_now(const ChangedFile& file, const Edit& edit) {
    const Block& unit = (*edit.version)[unit_of(edit)];
    if (edit.version == &file.outline()) return unit.first_line;
    const auto found = std::ranges::find(file.outline().blocks(), unit.key, &Block::key);
    return found != file.outline().blocks().end() ? found->first_line : 0;
  }

  void add_edits(const ChangedFile& file) {
    std::map<std::uint32_t, std::vector<const Edit*>> units;
    for (const auto& edit : file.edits()) {
      const std::uint32_t key = (*edit.version)[unit_of(edit)].key;
      units[weighed_ + units.size() < k_most_weighed_edits || units.contains(key) ? key : 0].push_back(&edit);
    }
    weighed_ += units.size();
    for (const auto& [key, edits] : units) {
      // Once nearly every test is affected, further edits only add to the ranking, which a long walk does not.
      const bool is_settled = 20 * all_.tests().count() > 19 * rows_.size() || steps_ > k_most_steps;
      EditReach reach(code_, is_settled ? k_few_steps : k_most_steps);
      for (const Edit* edit : edits) reach.add_edit(file.path(), *edit);
      steps_ += reach.steps();
      weigh(reach, file.path(), line_now(file, *edits.front()));
    }
  }

  // Each edit has a weight of 1, so one that few tests reach counts most for each of them. Half of it goes to the tests
  // that are closest to the edit.
  void weigh(const EditReach& reach, const std::string& path, std::uint32_t line) {
    const TestSet tests = within_bounds(reach.tests(), path);
    all_.include(tests);
    TestSet closest = reach.direct().any() ? reach.direct() : tests & code_.tests_executing(path);
    if (closest.none()) closest = tests;
    // An edited test is urgent anyway, and must not take the weight from the edits of the code that it tests.
    const float whole = code_.is_test_file(path) ? 0.01F : 1;
    const float of_each = whole / 2 / static_cast<float>(std::max(1UZ, tests.count()));
    const float of_closest = whole / 2 / static_cast<float>(std::max(1UZ, closest.count()));
    for (auto test = tests.find_first(); test != TestSet::npos; test = tests.find_next(test)) {
      const float weight = of_each + (closest[test] ? of_closest : 0);
      TestEvidence& row = rows_[test];
      row.execution += weight;
      if (weight <= most_[test]) continue;
      most_[test] = weight;
      row.edited_file = path;
      row.edited_line = line;
      row.is_direct = reach.direct()[test];
    }
  }

  // An isolated test cannot depend on a file that it has not loaded, unless it has come to import it since.
  [[nodiscard]] TestSet within_bounds(const TestSet& tests, const std::string& path) const {
    return traces_.is_isolated && language_of(path) != Language::unknown ? tests & code_.tests_loading(path) : tests;
  }

  // The tests whose traces may lack something: those that were not followed everywhere, and those that are stale.
  [[nodiscard]] TestSet unsure_tests() const {
    const TestSet stale = stale_tests(code_, change_.paths);
    TestSet unsure = code_.no_tests();
    for (const std::string* path : edited_code_) unsure |= within_bounds(stale, *path);
    for (TraceNumber test = 0; test < rows_.size(); ++test) {
      if (traces_.tests[test].is_partial) unsure.set(test);
    }
    return unsure;
  }

  TracedCode& code_;
  const Traces& traces_;
  const Change& change_;
  Impact impact_;
  EditReach all_;
  std::vector<TestEvidence> rows_;  // By TraceNumber.
  std::vector<float> most_;         // The largest weight that one edit has given to each.
  std::vector<const std::string*> edited_code_;
  std::size_t weighed_ = 0;
  std::size_t steps_ = 0;
  bool has_effect_ = false;  // Something has changed that a test could notice.
};

}  // namespace

Impact impact_of(TracedCode& code, const std::deque<ChangedFile>& files, const Change& change,
                 std::span<TestEvidence> evidence) {
  for (const auto& file : files) code.note_old_version(file.path(), file.old_outline());
  ChangeReach reach(code, change);
  for (const auto& file : files) reach.add_file(file);
  return std::move(reach).finish(evidence);
}

}  // namespace smart_tests
