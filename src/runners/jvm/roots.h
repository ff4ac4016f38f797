#pragma once

// Lists the tests of Maven and Gradle builds from their source folders, without starting a JVM.

#include "runners/driver.h"

namespace smart_tests {

// The test classes of every module below the current folder, or of the modules that the command names.
Listing list_jvm_sources(Job& job);

// Whether the command or a build file chooses tests by tag, group or category.
bool filters_by_tag(const Job& job);

// Whether the command or a build file in the checkout matches.
bool build_mentions(const Job& job, const char* regex);

}  // namespace smart_tests
