#pragma once

// A file's content, read in place from the kernel's page cache. For large files this saves allocating and copying.
// Use it only for files that are replaced by renaming: reading one that another process has truncated is fatal.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace smart_tests {

class MemoryMap {
 public:
  MemoryMap() = default;
  // It is empty if the file cannot be mapped.
  explicit MemoryMap(const std::string& path);

  [[nodiscard]] std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<char> start_;
  std::size_t size_ = 0;
};

}  // namespace smart_tests
