#include "service/lookup.h"

#include "base/error.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr std::string_view k_foreign =
    "an id works only with the store that gave it out, so hand that store (SMART_TESTS_HOME) to this job";

PublicId free_id(PublicId wanted, const std::function<bool(PublicId)>& taken) {
  constexpr PublicId k_largest = 0x7fff'ffff;
  while (wanted < 1 || wanted > k_largest || taken(wanted)) wanted = static_cast<PublicId>(random_number() & k_largest);
  return wanted;
}

}  // namespace

RowId require_build(Store store, const std::string& name) {
  const auto builds = builds_named(store, name);
  if (builds.empty()) throw Error("build '{}' is not in this store: run `smart-tests record build` first", name);
  return builds.front();
}

StoredSession require_session(Store store, const SessionName& name) {
  const auto id = session_with_id(store, name.id);
  if (!id) throw Error("session {} is not in this store: {}", name.id, k_foreign);
  return load_session(store, *id);
}

StoredSubset require_subset(Store store, PublicId id) {
  auto stored = find_subset(store, id);
  if (!stored) throw Error("subset or snapshot {} is not in this store: {}", id, k_foreign);
  return std::move(*stored);
}

std::string new_uid() {
  return fmt::format("{:016x}{:016x}", random_number(), random_number());
}

PublicId free_session_id(Store store, PublicId wanted) {
  return free_id(wanted, [&](PublicId id) { return session_with_id(store, id).has_value(); });
}

PublicId free_subset_id(Store store, PublicId wanted) {
  return free_id(wanted, [&](PublicId id) { return has_subset_id(store, id); });
}

}  // namespace smart_tests
