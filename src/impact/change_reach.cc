#include "impact/change_reach.h"

#include <algorithm>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/path_index.h"
#include "evidence/file_kinds.h"
#include "impact/edit_reach.h"

namespace smart_tests {
namespace {

// Beyond this many, edits are followed together. They then share one weight.
constexpr std::size_t k_most_weighed_edits = 200;

// The file is read before a tracer starts, or is for other tools than the runner.
bool is_configuration(const std::string& path) {
  const auto name = base_name(path);
  return name.contains(".config.") || name.contains(".workspace.") || name.starts_with('.') ||
         name == "sitecustomize.py" || folder_set_up_by(path);
}

bool is_of_the_same_family(Language one, Language other) {
  const auto family = [](Language language) { return language == Language::jsx ? Language::javascript : language; };
  return one != Language::unknown && family(one) == family(other);
}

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
    } else if (is_like_traced_code(path) && !is_configuration(path)) {
      add_untraced_code(file);
    } else if (!is_read && !is_like_traced_data(path) && !is_unused_picture(path) && !is_for_people(path) &&
               !sorted_contains(change_.harmless, path)) {
      impact_.unaccounted.push_back(path);
    }
  }

  Impact finish(std::span<TestEvidence> evidence) && {
    for (const std::string* path : edited_code_) all_.add_a_loader(*path);
    const TestSet unsure = has_effect_ ? unsure_tests() : code_.no_tests();
    float total = 0;
    for (const auto& row : rows_) total += row.execution;
    const float mean = total / static_cast<float>(std::max(1UZ, rows_.size()));
    PathIndex positions;
    for (std::uint32_t n = 0; n < evidence.size(); ++n) positions.add(evidence[n].test, n);
    // A candidate may hold several traced tests, and is affected if any of them is.
    std::vector<bool> is_traced(evidence.size());
    std::vector<bool> is_affected(evidence.size());
    for (TraceNumber test = 0; test < rows_.size(); ++test) {
      positions.for_each_holder(traces_.tests[test].path, [&](std::uint32_t n) {
        is_traced[n] = true;
        if (all_.tests()[test] || unsure[test]) is_affected[n] = true;
        const float lift = std::max(mean > 0 ? rows_[test].execution / mean : 0, unsure[test] ? 1.0F : 0);
        if (lift > evidence[n].execution)
          evidence[n] = {evidence[n].test, lift, rows_[test].edited_file, rows_[test].edited_line,
                         rows_[test].is_direct};
      });
    }
    for (std::size_t n = 0; n < evidence.size(); ++n) {
      if (!is_traced[n]) evidence[n].execution = mean > 0 ? 1 : 0;
      if (is_traced[n] && !is_affected[n]) impact_.unaffected.push_back(evidence[n].test);
    }
    return std::move(impact_);
  }

 private:
  // Whether tests have run code of this language from the repository, and nothing that may have been built from it. If
  // so, they would have been seen to load this file too.
  [[nodiscard]] bool is_like_traced_code(const std::string& path) const {
    return !traces_.runs_built_code && std::ranges::any_of(traces_.files, [&](const TracedFile& file) {
      return file.is_code && is_of_the_same_family(language_of(path), language_of(file.path)) &&
             !code_.is_test_code(file.path) && !folder_set_up_by(file.path);
    });
  }

  // Whether tests are seen to read other files of this kind in the same part of the repository. If so, they would have
  // been seen to read this one too.
  [[nodiscard]] bool is_like_traced_data(const std::string& path) const {
    const auto top = path.substr(0, path.find('/') + 1);
    return !top.empty() && !is_source_file(path) && !extension_of(path).empty() && !is_configuration(path) &&
           std::ranges::any_of(traces_.files, [&](const TracedFile& file) {
             return !file.is_code && file.path.starts_with(top) && extension_of(file.path) == extension_of(path) &&
                    is_among_tests(path);
           });
  }

  // A library may read a picture unseen, but hardly one from a part of the repository that no test touches.
  [[nodiscard]] bool is_unused_picture(const std::string& path) const {
    const auto top = path.substr(0, path.find('/') + 1);
    return contains(std::initializer_list<std::string_view>{"gif", "ico", "jpg", "png", "svg"}, extension_of(path)) &&
           !is_among_tests(path) &&
           std::ranges::none_of(traces_.files, [&](const TracedFile& file) { return file.path.starts_with(top); });
  }

  // Returns whether that accounts for the file. A new data file counts for the tests that read others of its kind
  // there.
  bool add_readers(const ChangedFile& file) {
    const std::string& path = file.path();
    const TracedFile* traced = traces_.file(path);
    bool is_read = traced != nullptr && !traced->read_by.empty();
    EditReach reach(code_);
    reach.add_readers(path);
    if (traced == nullptr || sorted_contains(change_.deleted, path)) reach.add_readers(std::string(folder_of(path)));
    for (const auto& other :
         traced == nullptr && !is_source_file(path) ? std::span(traces_.files) : std::span<const TracedFile>()) {
      if (other.is_code || folder_of(other.path) != folder_of(path) || folder_of(path).empty() ||
          extension_of(other.path) != extension_of(path))
        continue;
      reach.add_readers(other.path);
      is_read |= file.is_new();
    }
    weigh(reach, path, 0);
    has_effect_ |= is_read;
    return is_read;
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
    // Only an edit can lead to a file that is new, and the tests of that edit are taken anyway.
    if (file.is_new()) return;
    // If nothing near it was traced, the tests may be using a copy of it that is installed elsewhere.
    const auto is_near = [&](const TracedFile& other) {
      return other.is_code && folder_of(other.path) == folder_of(path);
    };
    if (std::ranges::none_of(traces_.files, is_near)) impact_.untraced.push_back(path);
    if (code_.may_be_imported_now(path)) add_code(file);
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

  void add_edits(const ChangedFile& file) {
    std::map<std::uint32_t, std::vector<const Edit*>> units;
    for (const auto& edit : file.edits()) {
      const std::uint32_t key = (*edit.version)[unit_of(edit)].key;
      units[weighed_ + units.size() < k_most_weighed_edits || units.contains(key) ? key : 0].push_back(&edit);
    }
    weighed_ += units.size();
    for (const auto& [key, edits] : units) {
      EditReach reach(code_);
      for (const Edit* edit : edits) reach.add_edit(file.path(), *edit);
      weigh(reach, file.path(), (*edits.front()->version)[unit_of(*edits.front())].first_line);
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
    const float whole = code_.tests_in(path).any() ? 0.01F : 1;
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

  // The tests whose traces may lack something: those that were not followed everywhere, and those whose own code or
  // data has been edited since.
  [[nodiscard]] TestSet unsure_tests() const {
    TestSet stale = code_.no_tests();
    for (const auto& [path, file] : code_.files()) {
      const TracedFile* traced = traces_.file(path);
      if (traced == nullptr || !code_.has_drifted(file) || sorted_contains(change_.paths, path)) continue;
      if (!traced->is_code) TracedCode::add(traced->read_by.tests, stale);
      if (!traced->is_code || !code_.is_test_code(path)) continue;
      if (traces_.is_isolated) stale |= code_.tests_in(path);
      for (const TracedFunction* function : drifted_functions(*traced, file.outline()))
        TracedCode::add(function->executed_by.tests, stale);
    }
    TestSet unsure = code_.no_tests();
    for (const std::string* path : edited_code_) unsure |= within_bounds(stale, *path);
    for (TraceNumber test = 0; test < rows_.size(); ++test) {
      if (traces_.tests[test].is_partial) unsure.set(test);
    }
    return unsure;
  }

 public:
  static std::vector<const TracedFunction*> drifted_functions(const TracedFile& file, const Outline& outline) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> now;
    for (BlockId block = 1; block < outline.blocks().size(); ++block) {
      if (file.function(outline[block].key) != nullptr) now.emplace_back(outline[block].key, outline.digest(block));
    }
    sort_unique(now);
    std::vector<const TracedFunction*> drifted;
    for (const auto& function : file.functions) {
      if (!sorted_contains(now, std::pair(function.key, function.digest))) drifted.push_back(&function);
    }
    return drifted;
  }

 private:
  TracedCode& code_;
  const Traces& traces_;
  const Change& change_;
  Impact impact_;
  EditReach all_;
  std::vector<TestEvidence> rows_;  // By TraceNumber, with weights that are not scaled yet.
  std::vector<float> most_;         // The largest weight that one edit has given to each.
  std::vector<const std::string*> edited_code_;
  std::size_t weighed_ = 0;
  bool has_effect_ = false;  // Something has changed that a test could notice.
};

}  // namespace

ChangedFile::ChangedFile(const CodeFile& now, std::string_view before, bool is_deleted)
    : now_(now),
      before_(before),
      old_outline_(now.path(), language_of(now.path()) == Language::unknown ? "" : before),
      is_new_(before.empty() && !now.text().empty()) {
  if (language_of(now.path()) == Language::unknown || is_deleted || now.text().empty()) return;
  is_compared_ = old_outline_.is_understood() && outline().is_understood();
  if (is_compared_) edits_ = edits_between(old_outline_, outline());
}

bool are_outdated(const TracedCode& code) {
  constexpr std::size_t k_few_functions = 200;
  std::size_t functions = 0;
  std::size_t in_drifted_files = 0;
  for (const auto& traced : code.traces().files) {
    const auto file = code.files().find(traced.path);
    functions += traced.functions.size();
    if (file == code.files().end() || code.has_drifted(file->second)) in_drifted_files += traced.functions.size();
  }
  // The count by files needs no outline, and is an upper bound.
  const auto is_too_much = [&](std::size_t drifted) { return drifted > std::max(k_few_functions, functions / 3); };
  if (!is_too_much(in_drifted_files)) return false;
  std::size_t drifted = 0;
  for (const auto& traced : code.traces().files) {
    const auto file = code.files().find(traced.path);
    if (file == code.files().end()) {
      drifted += traced.functions.size();
    } else if (traced.is_code && code.has_drifted(file->second)) {
      drifted += ChangeReach::drifted_functions(traced, file->second.outline()).size();
    }
  }
  return is_too_much(drifted);
}

Impact impact_of(TracedCode& code, const std::deque<ChangedFile>& files, const Change& change,
                 std::span<TestEvidence> evidence) {
  ChangeReach reach(code, change);
  for (const auto& file : files) reach.add_file(file);
  return std::move(reach).finish(evidence);
}

}  // namespace smart_tests
