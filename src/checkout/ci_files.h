#pragma once

// Tells the files that define some other pipeline than the one that is running. An edit of those cannot affect this
// run.

#include <string_view>

namespace smart_tests {

// `text` is the file's content now.
bool defines_another_pipeline(std::string_view path, std::string_view text);

}  // namespace smart_tests
