#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace smart_tests {

// Gives `take` the name and content of each file in a zip or tar of any compression, if `wanted` says so. Nothing is
// written to disk. False if the file is no archive. Throws Error if it is damaged, or a member is over `largest` bytes.
bool read_archive(const std::string& path, std::size_t largest, const std::function<bool(const std::string&)>& wanted,
                  const std::function<void(const std::string&, std::string_view)>& take);

}  // namespace smart_tests
