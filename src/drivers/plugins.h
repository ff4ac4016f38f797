#pragma once

// The plugins and reporters that drivers load into runners. The build embeds them in the executable.

#include <map>
#include <string_view>

namespace smart_tests {

// The text of each file in plugins/, by its name.
const std::map<std::string_view, std::string_view>& plugins();

}  // namespace smart_tests
