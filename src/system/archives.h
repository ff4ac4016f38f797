#pragma once

// Reads the files inside zip and tar archives.

#include <functional>
#include <string>
#include <string_view>

namespace smart_tests {

// Calls `take` with the name and content of each file that `wanted` accepts in a zip or tar archive, which may be
// compressed. Nothing is written to disk. Returns false if the file is not an archive. Throws Error if the archive is
// damaged, or if a wanted file is larger than `largest` bytes.
bool read_archive(const std::string& path, std::size_t largest, const std::function<bool(const std::string&)>& wanted,
                  const std::function<void(const std::string&, std::string_view)>& take);

}  // namespace smart_tests
