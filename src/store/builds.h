#pragma once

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

// Inserts the build, or replaces the one of its identity. Its name then means the build with the latest `named_at`.
RowId save_build(Store store, const Build& build, Instant named_at);

Build load_build(Store store, RowId id);
std::optional<RowId> build_with_identity(Store store, std::string_view identity);

// The latest to be given that name comes first.
std::vector<RowId> builds_named(Store store, std::string_view name);

std::optional<std::int64_t> latest_position(Store store);
bool position_taken(Store store, std::int64_t position);

// In order. The second gives those that have a report of the suite.
std::vector<RowId> all_builds(Store store);
std::vector<BuildEntry> reported_builds_after(Store store, RowId suite, const BuildOrder& order);

// Newest first; of one branch, or of all.
std::vector<Build> latest_builds(Store store, std::int64_t count, const std::optional<std::string>& line = {});

// The latest few before a position, newest first.
std::vector<RowId> builds_up_to(Store store, std::int64_t position, std::int64_t count);

// Unless it was moved later than `set_at`.
void save_alias(Store store, std::string_view name, RowId build, Instant set_at);
std::vector<std::pair<Alias, RowId>> all_aliases(Store store);

}  // namespace smart_tests
