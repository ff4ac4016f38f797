#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "domain/source_map.h"
#include "relevance/file_summary.h"

namespace smart_tests {

// Whether a file is worth reading for what it uses, and whether it can be used.
bool has_links(std::string_view path);
bool can_be_linked(std::string_view path);

// `files` are sorted by path. The result also has a node for each Go package, named like its folder with a final `/`.
std::vector<MappedFile> link_files(std::span<const SourceFile> files, const PatternTable& routes);

}  // namespace smart_tests
