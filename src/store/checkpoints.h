#pragma once

// Stores checkpoints: learned histories that are kept so that they need not be learned again. They are derived data, so
// any may be dropped, except a *settled* one, which stands for builds whose results have been pruned.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "domain/granularity.h"
#include "store/builds.h"

namespace smart_tests {

struct StoredGranularity {
  RowId id = 0;
  Granularity granularity;
};

// The history of a suite at one granularity, after its first `builds` builds.
struct Checkpoint {
  std::int64_t builds = 0;
  BuildOrder last;
  std::int64_t version = 0;  // The version of the learning code and prior that made it.
  // The history holds every upload from before this time. It is 0 if that is not known; only a server notes it.
  Instant complete_at = 0;
};

// The suite's granularities, most recently used first.
std::vector<StoredGranularity> granularities_of(Store store, RowId suite);

// Marks the granularity as the most recently used, and adds it if it is new. A new one starts from the settled
// checkpoint of a granularity with the same path depth. Only a few are kept: the least recently used is dropped with
// its checkpoints.
StoredGranularity use_granularity(Store store, RowId suite, const Granularity& granularity);

// The latest checkpoint that has this version or is settled. If there is none, the result has 0 builds.
Checkpoint latest_checkpoint(Store store, RowId granularity, std::int64_t version);
// The checkpoint of this version with the latest `complete_at`, which may be the one that is set aside.
Checkpoint freshest_checkpoint(Store store, RowId granularity, std::int64_t version);
// Calls `read` with the packed history. Returns false if there is no such checkpoint.
bool read_history(Store store, RowId granularity, const Checkpoint& checkpoint,
                  const std::function<void(std::string_view)>& read);
std::vector<std::int64_t> checkpoint_numbers(Store store, RowId granularity);
void save_checkpoint(Store store, RowId granularity, const Checkpoint& checkpoint, std::string_view history);
void replace_history(Store store, RowId granularity, std::int64_t builds, std::string_view history);
void drop_checkpoint(Store store, RowId granularity, std::int64_t builds);

// Drops the suite's checkpoints that have learned a build at or after this position.
void drop_checkpoints_from(Store store, RowId suite, std::int64_t position);

// A checkpoint that is set aside is stored with this value as its number of builds.
constexpr std::int64_t k_set_aside = 0;
// Sets the latest checkpoint aside if `drop_checkpoints_from` would drop it at this position, and none is set aside
// yet. It then survives the drop, and may serve rankings while the history is learned again.
void set_aside_latest(Store store, RowId granularity, std::int64_t position);

// Makes this checkpoint the settled one, and drops all others. It is placed before every build, so that all builds that
// remain in the store are learned after it.
void settle_checkpoint(Store store, RowId granularity, std::int64_t builds);

}  // namespace smart_tests
