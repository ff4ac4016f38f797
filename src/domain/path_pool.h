#pragma once

// The pool in which every test path of the process is held once, under an integer id. Only TestPath uses it.
//
// A suite may have a million tests, and each is named by the listing, the history, the plan, the reports and the
// verdict. With ids, each of those mentions takes four bytes, and comparing two is one instruction.
//
// Ids mean nothing outside the process, and no result may depend on their order. The pool counts the uses of each path.
// An unused path stays until room is needed, so a server keeps the paths of its busy suites and still forgets the
// others. Any thread may use the pool.

#include <sys/single_threaded.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace smart_tests {

using PathId = std::uint32_t;  // The empty path has 0.

class PathPool {
 public:
  struct Entry {
    std::string text;
    std::uint32_t uses = 0;
    std::uint32_t depth = 0;  // How many components it has.
  };

  // Both functions count one use of the id that they return. `find` gives 0 for a text that the pool does not hold.
  static PathId add(std::string_view text);
  static PathId find(std::string_view text);

  static const Entry& entry(PathId id) { return id == 0 ? empty_entry() : place_of(id); }

  static void count_uses(PathId id, int change) {
    if (id == 0) return;
    std::uint32_t& uses = place_of(id).uses;
    // An atomic change costs ten times as much, and most commands have only one thread.
    if (__libc_single_threaded != 0) {
      uses += change;
    } else {
      std::atomic_ref(uses).fetch_add(change, std::memory_order_acq_rel);
    }
  }

 private:
  class Index;

  static constexpr std::size_t k_page_size = 4096;

  static const Entry& empty_entry();
  static Entry& place_of(PathId id) { return pages()[id / k_page_size][id % k_page_size]; }
  // Entries never move, so they can be read without a lock.
  static std::array<Entry*, 65'536>& pages() {
    static constinit std::array<Entry*, 65'536> all{};
    return all;
  }
};

}  // namespace smart_tests
