#include "select/steering.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/json.h"

namespace smart_tests {
namespace {

// For each test that a mapping puts first, the folder that changed.
std::map<TestPath, std::string> mapped_tests(std::span<const TestMapping> mappings, const Session& session) {
  std::map<TestPath, std::string> tests;
  for (const auto& mapping : mappings) {
    const auto repository = std::ranges::find(session.build.repositories, mapping.repository, &Repository::name);
    const std::string root = repository != session.build.repositories.end() ? repository->folder.value_or("") : "";
    const std::string folder = normal_path(root.empty() ? "./" + mapping.folder : root + "/" + mapping.folder);
    const auto inside = [&](const std::string& path) {
      return folder.empty() || (path + "/").starts_with(folder + "/");
    };
    if (session.change.known && std::ranges::none_of(session.change.paths, inside)) continue;
    for (const auto& test : mapping.tests) tests.emplace(test, mapping.folder);
  }
  return tests;
}

std::string reason_to_drop(const RankedTest& test, const Steering& steering) {
  if (steering.ignore_new && test.is_new) return "left out for being new";
  if (steering.drop_flaky_above && test.flakiness > static_cast<float>(*steering.drop_flaky_above))
    return fmt::format("left out for its flakiness of {:.2f}", test.flakiness);
  return "";
}

std::string reason_to_prefer(const RankedTest& test, const Steering& steering,
                             const std::map<TestPath, std::string>& mapped, Instant time) {
  if (!mapped.empty()) {
    for (std::size_t depth = 1; depth <= test.path.depth(); ++depth) {
      if (const auto found = mapped.find(test.path.ancestor(depth)); found != mapped.end())
        return "mapped to a change in " + found->second;
    }
    const std::string below = test.path.text() + "#";
    if (const auto found = mapped.lower_bound(TestPath::from_canonical(below));
        found != mapped.end() && found->first.text().starts_with(below))
      return "mapped to a change in " + found->second;
  }
  const bool lately =
      test.failed_at != 0 && steering.failed_within > 0 && time - test.failed_at <= steering.failed_within / 1000;
  return lately ? "failed within " + format_duration(steering.failed_within) : "";
}

void exclude_tags(Plan& plan, std::span<const std::string> tags) {
  std::size_t partly = 0;
  for (auto& test : plan.tests) {
    if (test.priority == Priority::required || test.priority == Priority::excluded) continue;
    if (const auto tag = std::ranges::find_first_of(tags, test.tags->all); tag != tags.end()) {
      test.priority = Priority::excluded;
      test.reason = "left out for its tag " + *tag;
    } else if (std::ranges::find_first_of(tags, test.tags->any) != tags.end()) {
      ++partly;
    }
  }
  if (partly > 0)
    plan.notes.push_back(fmt::format("kept {} in which only some cases have an excluded tag", counted(partly, "test")));
}

}  // namespace

std::string Steering::digest() const {
  Digest digest;
  digest.add(to_json_text(criteria))
      .add(join(excluded_tags, "\n"))
      .add(fmt::format("{} {} {} {} {}", skip_already_run, ignore_new, drop_flaky_above.value_or(-1), failed_within,
                       rotate));
  for (const auto& mapping : mappings) {
    digest.add(mapping.repository).add(mapping.folder);
    for (const auto& test : mapping.tests) digest.add(test.text());
  }
  return digest.hex();
}

Plan steer(Plan plan, const Steering& steering, const Session& session) {
  exclude_tags(plan, steering.excluded_tags);
  const auto mapped = mapped_tests(steering.mappings, session);
  std::vector<std::pair<std::pair<int, std::int64_t>, RankedTest>> places;
  for (auto& test : plan.tests) {
    int group = test.priority == Priority::required ? 0 : 2;
    const bool movable = test.priority == Priority::urgent || test.priority == Priority::normal;
    const std::string dropped = movable ? reason_to_drop(test, steering) : "";
    const std::string preferred = movable ? reason_to_prefer(test, steering, mapped, plan.time) : "";
    if (!dropped.empty()) {
      test.priority = Priority::dropped;
      test.reason = dropped;
    } else if (!preferred.empty()) {
      group = 1;
      test.priority = Priority::urgent;
      test.reason = preferred + "; " + test.reason.value();
    } else if (steering.rotate && movable && test.idle_builds > 0) {
      test.reason = fmt::format("left out of the last {}; {}", counted(test.idle_builds, "build"), test.reason.value());
    }
    if (test.priority >= Priority::no_tests) group = test.priority == Priority::excluded ? 4 : 3;
    const std::int64_t turn = steering.rotate && test.priority == Priority::normal
                                  ? -std::int64_t{test.idle_builds}
                                  : std::numeric_limits<std::int64_t>::min();
    places.emplace_back(std::pair(group, steering.rotate ? turn : 0), std::move(test));
  }
  std::ranges::stable_sort(places, {}, [](const auto& place) { return place.first; });
  Digest uid;
  plan.tests.clear();
  for (auto& [place, test] : places) {
    uid.add(test.path.text()).add(test.reason.value());
    plan.tests.push_back(std::move(test));
  }
  plan.uid =
      uid.add(plan.uid).add(plan.strategy).add(plan.doubt).add(plan.run_all_trigger).add(join(plan.notes, "\n")).hex();
  return plan;
}

}  // namespace smart_tests
