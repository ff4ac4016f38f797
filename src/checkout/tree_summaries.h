#pragma once

#include <span>
#include <string>

#include "checkout/git_objects.h"
#include "checkout/summary_cache.h"

namespace smart_tests {

// Gives each of `files` its summary, from the cache or else from its blob. `blobs` are their ids.
void summarise_blobs(const Git& git, std::span<const std::string> blobs, std::span<SourceFile> files,
                     SummaryCache& cache);

// Empty if it is missing or huge. A link is not followed: it may lead anywhere.
std::string working_text(const std::string& file);

}  // namespace smart_tests
