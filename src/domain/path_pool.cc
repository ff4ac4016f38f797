#include "domain/path_pool.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/digest.h"
#include "base/error.h"
#include "base/hash_index.h"

namespace smart_tests {

// Finds the id of a text, and gives out new ones.
class PathPool::Index {
 public:
  // The index is never destroyed, since static paths may outlive it, and freeing a million texts would only delay the
  // exit.
  static Index& instance() {
    static auto* const k_index = new Index();
    return *k_index;
  }

  PathId id_of(std::string_view text, bool may_add) {
    if (text.empty()) return 0;
    const std::scoped_lock lock(mutex_);
    // Lists of tests mostly come in the same order each time, so the id after the last one found is tried first.
    if (last_found_ + 1 < end_ && place_of(last_found_ + 1).text == text) {
      ++last_found_;
    } else {
      const std::uint64_t hash = stable_hash(text);
      const auto known = ids_.find(hash, [&](PathId id) { return place_of(id).text == text; });
      if (!known && !may_add) return 0;
      last_found_ = known ? *known : add(text, hash);
    }
    count_uses(last_found_, 1);
    return last_found_;
  }

 private:
  static constexpr PathId k_fewest_before_sweeping = 250'000;

  PathId add(std::string_view text, std::uint64_t hash) {
    if (free_.empty() && end_ >= sweep_at_) sweep();
    const PathId id = free_.empty() ? next_new_id() : free_.back();
    if (!free_.empty()) free_.pop_back();
    Entry& entry = place_of(id);
    entry.text = std::string(text);
    entry.depth = 1;
    for (auto mark = text.find('#'); mark != std::string_view::npos; mark = text.find('#', mark + 1)) ++entry.depth;
    ids_.add(hash, id);
    return id;
  }

  PathId next_new_id() {
    const std::size_t page = end_ / k_page_size;
    if (page == pages().size()) throw Error("there are more test paths than the limit of {}", end_);
    if (pages()[page] == nullptr) pages()[page] = new Entry[k_page_size];
    return end_++;
  }

  // A path with no uses can gain one only through `id_of`, which holds the lock, so it is safe to free.
  void sweep() {
    for (PathId id = end_ - 1; id > 0; --id) {
      Entry& entry = place_of(id);
      if (std::atomic_ref(entry.uses).load(std::memory_order_acquire) != 0) continue;
      std::string().swap(entry.text);
      free_.push_back(id);
    }
    if (!free_.empty()) ids_.remove_if([](PathId id) { return place_of(id).text.empty(); });
    // The next sweep waits for as many new paths as are in use, which keeps the cost for each path constant.
    sweep_at_ = std::max(k_fewest_before_sweeping, static_cast<PathId>(2 * ids_.size()));
  }

  std::mutex mutex_;  // It guards the members below, and the text of an entry that has no uses.
  HashIndex ids_;
  std::vector<PathId> free_;
  PathId end_ = 1;  // The first id that has never been given out.
  PathId last_found_ = 0;
  PathId sweep_at_ = k_fewest_before_sweeping;
};

PathId PathPool::add(std::string_view text) {
  return Index::instance().id_of(text, true);
}

PathId PathPool::find(std::string_view text) {
  return Index::instance().id_of(text, false);
}

const PathPool::Entry& PathPool::empty_entry() {
  static const Entry k_empty;
  return k_empty;
}

}  // namespace smart_tests
