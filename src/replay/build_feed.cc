#include "replay/build_feed.h"

namespace smart_tests {

void BuildFeed::add(SessionRecord record) {
  if (!build_.empty() && build_.front().session.build.position != record.session.build.position) finish();
  granularity_.depth = std::max(granularity_.depth, record.depth);
  build_.push_back(std::move(record));
}

void BuildFeed::finish() {
  if (!build_.empty()) player_(build_, granularity_);
  build_.clear();
}

}  // namespace smart_tests
