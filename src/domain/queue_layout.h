#pragma once

// The fixed order of a queue's tests, and what is known of their times. select/queue_layout.h makes it.

#include "domain/plan.h"
#include "domain/queue.h"

namespace smart_tests {

// What keeps a run from getting shorter, however many workers it has.
struct TimeFloor {
  Micros work = 0;
  Micros start = 0;
  Micros longest = 0;  // That of the test, group of tests or part of a file that cannot be divided further.
  std::string name;    // Of that, with the reason why it cannot.

  // Gives "" if more workers would help.
  [[nodiscard]] std::string why_not_more_than(std::size_t workers) const;
};
DESCRIBE_FIELDS(TimeFloor, work, start, longest, name);

// How well a batch can begin at a place. The numeric values are stored.
enum class Joint : std::uint8_t {
  none,    // Its test must stay with the one before.
  costly,  // Loading its file again would take longer than the tests that it separates.
  in_a_file,
  between_files,
};

struct QueueLayout {
  // These three have an item for each place. A load counts for the first test that needs it.
  Ranks ranks;
  std::vector<Micros> times;
  std::vector<Joint> joints;
  Place likely_end = 0;  // The tests before this place are very long, or the likeliest to fail.
  std::vector<FileCut> cuts;
  std::vector<PlacedPart> parts;
  std::size_t expected_workers = 1;
  TimeFloor floor;

  [[nodiscard]] Place size() const { return static_cast<Place>(ranks.size()); }
  [[nodiscard]] Micros time_of(const Places& places) const;
};
DESCRIBE_FIELDS(QueueLayout, ranks, times, joints, likely_end, cuts, parts, expected_workers, floor);

}  // namespace smart_tests
