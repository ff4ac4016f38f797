#pragma once

// The templates that convert values to and from JSON. This header is slow to compile, and most code needs only json.h.

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "domain/commit.h"
#include "domain/json.h"
#include "domain/mark.h"
#include "domain/plan.h"
#include "domain/report.h"
#include "domain/source_map.h"
#include "domain/trigger.h"
#include "domain/workspace_settings.h"

namespace smart_tests {

template <typename Value, typename Plain>
concept Is = std::is_same_v<std::remove_const_t<Value>, Plain>;

// The JSON key of a described field is the field's name, unless `k_json_keys` gives it another key.
struct JsonKey {
  std::string_view field;
  const char* key;
};
template <typename Value>
inline constexpr auto k_json_keys = std::array<JsonKey, 0>();
template <>
inline constexpr auto k_json_keys<FileChange> =
    std::array{JsonKey{"lines_added", "added"}, JsonKey{"lines_deleted", "deleted"}};
template <>
inline constexpr auto k_json_keys<LearningRuns> = std::array{JsonKey{"full_run_share", "supplied"}};
template <>
inline constexpr auto k_json_keys<Origin> = std::array{JsonKey{"is_continued", "continued"}};
template <>
inline constexpr auto k_json_keys<PastBreak> = std::array{JsonKey{"score", "depth"}};
template <>
inline constexpr auto k_json_keys<Plan> = std::array{JsonKey{"only_matches", "narrowed"}};

// Calls `field` with each JSON key and the member that it stands for. Both reading and writing use this.
template <Described Value>
void fields(Value& self, auto field) {
  for_each_field<Value>([&](auto member) {
    const char* key = member.name;
    for (const JsonKey& renamed : k_json_keys<std::remove_const_t<Value>>) {
      if (renamed.field == member.name) key = renamed.key;
    }
    field(key, self.*member.pointer);
  });
}

// The JSON of RankedTest and Subset is flatter than the structs are, so their keys are listed by hand.
void fields(Is<RankedTest> auto& self, auto field) {
  std::string reason = self.reason.value();
  Tags tags = self.tags.value();
  std::string source = self.source.file();
  field("path", self.path);
  field("priority", self.priority);
  field("new", self.is_new);
  field("has_results", self.has_results);
  field("unaffected", self.is_unaffected);
  field("micros", self.expected);
  field("probability", self.probability);
  field("depth", self.score);
  field("relevance", self.relevance);
  field("reason", reason);
  field("flakiness", self.flakiness);
  field("failed_at", self.failed_at);
  field("idle_builds", self.idle_builds);
  field("tags", tags.any);
  field("tags_of_all", tags.all);
  field("source", source);
  field("load", self.load);
  if constexpr (!std::is_const_v<std::remove_reference_t<decltype(self)>>) {
    self.reason = std::move(reason);
    self.tags = std::move(tags);
    self.source = TestPath::of_file(source);
  }
}

void fields(Is<Subset> auto& self, auto field) {
  field("id", self.id);
  field("uid", self.uid);
  field("runner", self.runner);
  field("goal", self.policy.goal.kind);
  field("goal_share", self.policy.goal.share);
  field("goal_micros", self.policy.goal.time);
  field("goal_stated", self.policy.goal.stated);
  field("fallback", self.policy.fallback);
  field("sample_share", self.policy.sample_share);
  field("force_all", self.policy.force_all);
  field("observation", self.policy.observation);
  field("allow_empty", self.policy.allow_empty);
  field("bin", self.bin);
  field("queue", self.queue);
  field("job", self.job);
  field("basis", self.selection.basis);
  field("explanation", self.selection.explanation);
  field("listed_by_runner", self.listed_by_runner);
  field("retries_failures", self.retries_failures);
}

// A MappedFile is written as an array without keys, to save space, since there is one for each file of a repository.
inline Json to_whole_json(const MappedFile& file) {
  return Json::array({file.path, file.uses, file.visits, file.tags, file.edited_at});
}
inline void from_whole_json(const Json& json, MappedFile& file) {
  file = {.path = json.at(0), .uses = json.at(1), .visits = json.at(2), .tags = json.at(3), .edited_at = json.at(4)};
}

// The JSON names of each enum's values, in the order of the enumerators.
inline auto names_of(Goal::Kind /*any*/) {
  return std::array{"confidence", "target", "time", "similarity"};
}
inline auto names_of(Fallback /*any*/) {
  return std::array{"run-all", "stop", "random-sample"};
}
inline auto names_of(Priority /*any*/) {
  return std::array{"required", "urgent", "normal", "hollow", "dropped", "excluded"};
}
inline auto names_of(ChangeSimilarity /*any*/) {
  return std::array{"same-kind", "known-change", "any"};
}
inline auto names_of(Strategy /*any*/) {
  return k_strategy_names;
}
inline auto names_of(JobState /*any*/) {
  return std::array{"queued", "running", "passed", "failed", "error", "empty"};
}
inline auto names_of(Basis /*any*/) {
  return std::array{"goal",      "forced",        "run-all-path", "learning-run",
                    "untrained", "random-sample", "traces",       "rehearsal"};
}
inline auto names_of(FaultKind /*any*/) {
  return std::array{"without-tests", "undone", "part", "mutation"};
}
inline auto names_of(FaultOutcome /*any*/) {
  return std::array{"broke", "harmless", "misfit", "unloadable", "unreliable", "hung"};
}

template <typename Value>
concept Native = std::is_arithmetic_v<Value> || Is<Value, std::string> || Is<Value, Flavors> || Is<Value, PatternTable>;

// A type may define `to_whole_json` and `from_whole_json` in place of `fields`. `write` and `read` are static because
// different source files see different overloads of those functions.
template <typename Value>
static Json write(const Value& value) {
  if constexpr (requires { to_whole_json(value); }) {
    return to_whole_json(value);
  } else if constexpr (Native<Value>) {
    return value;
  } else if constexpr (Is<Value, TestPath>) {
    return value.text();
  } else if constexpr (std::is_enum_v<Value>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? write(*value) : Json();
  } else if constexpr (std::ranges::range<Value>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(write(item));
    return list;
  } else {
    Json object;
    fields(value, [&](const char* key, const auto& member) { object[key] = write(member); });
    return object;
  }
}

template <typename Value>
static void read(const Json& json, Value& value) {
  if constexpr (requires { from_whole_json(json, value); }) {
    from_whole_json(json, value);
  } else if constexpr (Native<Value>) {
    json.get_to(value);
  } else if constexpr (Is<Value, TestPath>) {
    value = TestPath::parse(json.get_ref<const std::string&>());
  } else if constexpr (std::is_enum_v<Value>) {
    const auto names = names_of(value);
    const auto index = static_cast<std::size_t>(std::ranges::find(names, json.get<std::string>()) - names.begin());
    if (index == names.size()) throw Error("unknown value {}", json_text(json));
    value = static_cast<Value>(index);
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (std::ranges::range<Value>) {
    value.clear();
    for (const auto& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
  } else {
    if (!json.is_object()) throw Error("expected an object, not {}", json.type_name());
    fields(value, [&](const char* key, auto& member) {
      if (const auto found = json.find(key); found != json.end()) read(*found, member);
    });
  }
}

}  // namespace smart_tests
