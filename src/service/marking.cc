#include "service/marking.h"

#include <algorithm>

#include "base/error.h"
#include "domain/file_names.h"
#include "domain/tags.h"
#include "service/suite_history.h"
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

}  // namespace

void add_marks(Store store, std::span<const Mark> marks) {
  auto known = all_marks(store);
  for (const auto& given : marks) {
    TestPatterns().add(given.test);
    const Mark* old = same_as(known, given);
    const Instant time = std::max(now(), old != nullptr ? old->changed_at + 1 : 0);
    save_mark(store, {.tag = normal_tag(given.tag),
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
      // The quarantine rule names a test by its canonical path, while people spell it as the runner does.
      const bool same = normal_path("./" + mark.test) == normal_path("./" + given.test) ||
                        (is_test_path(mark.test) &&
                         !TestPatterns({&given.test, 1}).covering(TestPath::from_canonical(mark.test)).empty());
      if (mark.tag != given.tag || mark.removed_at != 0 || !same || (!given.suite.empty() && mark.suite != given.suite))
        continue;
      mark.removed_at = mark.changed_at = std::max(now(), mark.changed_at + 1);
      mark.removed_by = given.by;
      save_mark(store, mark);
      found = true;
    }
    if (!found) throw NotFound("no command or rule has marked '{}' as {}", given.test, given.tag);
  }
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
