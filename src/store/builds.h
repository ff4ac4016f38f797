#pragma once

// Stores builds and their aliases. A build's position orders it in the history.

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/build.h"
#include "store/store.h"

namespace smart_tests {

// A build's place in the history. The default lies before every build.
struct BuildOrder {
  std::int64_t position = std::numeric_limits<std::int64_t>::min();
  std::string identity;
};

struct BuildEntry {
  RowId id = 0;
  BuildOrder order;
};

// Inserts the build, or replaces the one with the same identity. If several builds have one name, the name refers to
// the build with the latest `named_at`.
RowId save_build(Store store, const Build& build, Instant named_at);

Build load_build(Store store, RowId id);
std::optional<RowId> build_with_identity(Store store, std::string_view identity);

// The build that was given the name last comes first.
std::vector<RowId> builds_named(Store store, std::string_view name);

std::optional<std::int64_t> latest_position(Store store);
bool position_taken(Store store, std::int64_t position);

// Both lists are oldest first. `reported_builds_after` has only the builds with a report of the suite.
std::vector<RowId> all_builds(Store store);
std::vector<BuildEntry> reported_builds_after(Store store, RowId suite, const BuildOrder& order);

// The latest builds of one branch, or of all branches, newest first.
std::vector<Build> latest_builds(Store store, std::int64_t count, const std::optional<std::string>& line = {});

// The last `count` builds before a position, newest first.
std::vector<RowId> latest_builds_before(Store store, std::int64_t position, std::int64_t count);

// Points the alias at the build, unless the alias was set later than `set_at`.
void save_alias(Store store, std::string_view name, RowId build, Instant set_at);
std::vector<std::pair<Alias, RowId>> all_aliases(Store store);

}  // namespace smart_tests
