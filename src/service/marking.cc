#include "service/marking.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "domain/file_names.h"
#include "domain/name_search.h"
#include "domain/tags.h"
#include "service/suite_history.h"
#include "store/catalog.h"
#include "store/marks.h"
#include "store/sessions.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

Mark* same_as(std::vector<Mark>& marks, const Mark& mark) {
  const auto found = std::ranges::find_if(marks, [&](const Mark& each) {
    return each.tag == mark.tag && each.test == mark.test && each.suite == mark.suite;
  });
  return found != marks.end() ? &*found : nullptr;
}

// The quarantine rule names a test by its canonical path, while people spell it as the runner does.
std::string spelled(const std::string& pattern) {
  return normal_path("./" + (is_test_path(pattern) ? runner_spelling(TestPath::parse(pattern)) : pattern));
}

bool is_named_by(const Mark& given, const Mark& mark) {
  if (given.since != 0) return given.since == mark.since && given.test == mark.test && given.suite == mark.suite;
  return (given.suite.empty() || mark.suite == given.suite) && spelled(mark.test) == spelled(given.test);
}

[[noreturn]] void refuse_to_take_off(const Mark& given, std::span<const Mark> marks) {
  const std::string start = spelled(given.test);
  const auto within = std::ranges::find_if(marks, [&](const Mark& mark) {
    return mark.tag == given.tag && mark.removed_at == 0 && spelled(mark.test).starts_with(start + "::");
  });
  throw NotFound("no command or rule has marked '{}' as {}{}", given.test, given.tag,
                 within == marks.end() ? "" : "; name the cases that are, such as " + spelled(within->test));
}

// Every path that the suite has listed or reported, and everything that holds one. The value says whether it holds any.
void add_known_paths(Store store, RowId suite, std::map<TestPath, bool>& paths) {
  for (const auto kind : {Catalog::Kind::results, Catalog::Kind::candidates}) {
    for (const auto& path : Catalog(store, suite, kind).paths()) {
      for (std::size_t depth = 1; depth <= path.depth(); ++depth) paths[path.ancestor(depth)] |= depth < path.depth();
    }
  }
}

}  // namespace

void add_marks(Store store, std::span<const Mark> marks) {
  auto known = all_marks(store);
  for (Mark given : marks) {
    TestPatterns().add(given.test);
    given.tag = normal_tag(given.tag);
    const Mark* old = same_as(known, given);
    if (old != nullptr && old->removed_at == 0) continue;
    const Instant time = std::max(now(), old != nullptr ? old->changed_at + 1 : 0);
    save_mark(store, {.tag = given.tag,
                      .test = given.test,
                      .suite = given.suite,
                      .by = given.by,
                      .why = given.why,
                      .since = time,
                      .changed_at = time});
  }
}

void take_off_marks(Store store, std::span<const Mark> marks) {
  auto known = all_marks(store);
  for (const auto& given : marks) {
    bool found = false;
    for (auto& mark : known) {
      if (mark.tag != given.tag || mark.removed_at != 0 || !is_named_by(given, mark)) continue;
      mark.removed_at = mark.changed_at = std::max(now(), mark.changed_at + 1);
      mark.removed_by = given.by;
      save_mark(store, mark);
      found = true;
    }
    if (!found) refuse_to_take_off(given, known);
  }
}

PatternCheck check_test_pattern(Store store, const std::string& suite, const std::string& pattern) {
  std::map<TestPath, bool> known;
  for (const auto& name : suite_names(store)) {
    if (suite.empty() || name == suite) add_known_paths(store, find_suite(store, name).value_or(0), known);
  }
  const TestPatterns patterns({&pattern, 1});
  std::vector<TestPath> paths;
  paths.reserve(known.size());
  for (const auto& [path, holds_others] : known) {
    // A history may know a file and none of its cases.
    const bool may_hold_unknown_cases = !holds_others && !path.is_single_case();
    if (!(may_hold_unknown_cases ? patterns.touching(path) : patterns.covering(path)).empty()) return {};
    paths.push_back(path);
  }
  return {.is_unknown = !paths.empty(), .nearest = tests_named_like(pattern, paths)};
}

std::vector<Mark> tags_from_reports(Store store) {
  std::vector<Mark> marks;
  for (const auto& suite : suite_names(store)) {
    const History history = SuiteHistory(store, ensure_suite(store, suite)).latest();
    for (const auto& test : history.tests()) {
      for (const auto& tag : test.tags->any) marks.push_back({.tag = tag, .test = test.path.text(), .suite = suite});
    }
  }
  return marks;
}

}  // namespace smart_tests
