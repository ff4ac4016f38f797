#include "service/lookup.h"

#include "base/error.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr std::string_view k_foreign =
    "an id works only with the store or workspace that gave it out, so give this job the same SMART_TESTS_HOME or "
    "token";

PublicId free_id(PublicId wanted, const std::function<bool(PublicId)>& taken) {
  while (wanted < 1 || wanted > k_largest_id || taken(wanted))
    wanted = static_cast<PublicId>(random_number() % k_first_offline_id);
  return wanted;
}

}  // namespace

RowId require_build(Store store, const std::string& name) {
  const auto builds = builds_named(store, name);
  if (builds.empty()) throw NotFound("build '{}' is not in this store: run `smart-tests record build` first", name);
  return builds.front();
}

StoredSession require_session(Store store, const SessionName& name) {
  const auto id = session_with_id(store, name.id);
  if (!id) throw NotFound("session {} is not in this store: {}", name.id, k_foreign);
  return load_session(store, *id);
}

StoredSubset require_subset(Store store, PublicId id) {
  auto stored = find_subset(store, id);
  if (!stored) throw NotFound("subset or snapshot {} is not in this store: {}", id, k_foreign);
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
