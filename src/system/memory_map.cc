#include "system/memory_map.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "system/files.h"

namespace smart_tests {

MemoryMap::MemoryMap(const std::string& path) {
  const File file(is_file(path) ? std::fopen(path.c_str(), "rbe") : nullptr);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) return;
  const auto size = static_cast<std::size_t>(status.st_size);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fileno(file.get()), 0);
  if (start == MAP_FAILED) return;
  start_.reset(static_cast<char*>(start), [size](char* mapped) { munmap(mapped, size); });
  size_ = size;
}

}  // namespace smart_tests
