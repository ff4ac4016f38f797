#include "domain/queue.h"

#include "base/sorted.h"

namespace smart_tests {

std::vector<Place> list_of(const Places& places) {
  std::vector<Place> list;
  for (const auto [first, end] : places) {
    for (Place place = first; place < end; ++place) list.push_back(place);
  }
  return list;
}

Places ranges_of(std::vector<Place> places) {
  sort_unique(places);
  Places ranges;
  for (const Place place : places) {
    if (ranges.empty() || ranges.back().end != place) ranges.push_back({.first = place});
    ranges.back().end = place + 1;
  }
  return ranges;
}

}  // namespace smart_tests
