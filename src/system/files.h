#pragma once

// Every function here throws an Error that names the file.

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace smart_tests {

struct FileCloser {
  void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, FileCloser>;

File open_for_reading(const std::string& path);

// All that is left in the stream. Refuses more than 1 GiB.
std::string read_bytes(std::FILE* stream, std::string_view name);

// As UTF-8, by `decode_text`.
std::string read_text(const std::string& path);
std::string read_standard_input();

// Creates the folders above the file.
void write_file(const std::string& path, std::string_view content);

// When the file was last written, moved or copied, rounded up by the file system's precision.
Instant changed_at(const std::string& path);

// When its content was last written. Copying may keep this.
Instant modified_at(const std::string& path);

bool is_file(const std::string& path);
bool is_directory(const std::string& path);

// The files that match, sorted. As in a shell, wildcards pass over names that start with a dot.
std::vector<std::string> expand_glob(const std::string& pattern);
// The same, with folders.
std::vector<std::string> paths_matching(const std::string& pattern);

// Throws Error if the file is too large to be read whole.
void check_text_size(const std::string& path);

// All files at any depth, sorted, but for those in hidden folders and node_modules. "" is the current folder.
std::vector<std::string> files_below(const std::string& folder);

}  // namespace smart_tests
