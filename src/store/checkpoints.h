#pragma once

// Learned histories, kept so that they need not be learned again. They are derived data: any may be dropped,
// but for a *settled* one, which stands for builds whose results have been pruned.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "domain/altitude.h"
#include "store/builds.h"

namespace smart_tests {

struct StoredAltitude {
  RowId id = 0;
  Altitude altitude;
};

// The history of a suite at one altitude, after its first `builds` builds.
struct Checkpoint {
  std::int64_t builds = 0;
  BuildOrder last;
  std::string history;
  std::int64_t version = 0;  // As it is loaded. Only a settled one can be of another than was asked for.
};

// The one used last comes first.
std::vector<StoredAltitude> altitudes_of(Store store, RowId suite);

// Makes it the one used last. Beyond a few, the one unused longest is dropped with its checkpoints.
// A new one starts from what was settled at its depth.
StoredAltitude use_altitude(Store store, RowId suite, const Altitude& altitude);

std::optional<Checkpoint> latest_checkpoint(Store store, RowId altitude, std::int64_t version);
std::vector<std::int64_t> checkpoint_numbers(Store store, RowId altitude);
void save_checkpoint(Store store, RowId altitude, std::int64_t version, const Checkpoint& checkpoint);
void drop_checkpoint(Store store, RowId altitude, std::int64_t builds);

// Drops those of the suite that have learned a build at or after this position.
void drop_checkpoints_from(Store store, RowId suite, std::int64_t position);

// Sets the latest aside as checkpoint 0, where `drop_checkpoints_from` leaves it, if that would drop it and none is
// set aside yet. It serves readers until the history has been learned again.
void set_aside_latest(Store store, RowId altitude, std::int64_t position);
std::optional<std::string> history_set_aside(Store store, RowId altitude, std::int64_t version);

// Drops all others, and puts this one before every build, so that whatever is in the store is learned after it.
void settle_checkpoint(Store store, RowId altitude, std::int64_t builds);

}  // namespace smart_tests
