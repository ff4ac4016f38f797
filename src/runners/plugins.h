#pragma once

// The plugins and reporters that drivers load into runners. The build embeds them in the executable.

#include <map>
#include <string_view>

namespace smart_tests {

// Maps the name of each plugin's file to its text. Every file in a runner's folder is a plugin, apart from .cc and .h
// files.
const std::map<std::string_view, std::string_view>& plugins();

}  // namespace smart_tests
