#pragma once

// Reads, writes, lists and inspects files.

// When a function here throws, the Error names the file.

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

// Reads the rest of the stream. Throws Error if that is more than 1 GiB.
std::string read_bytes(std::FILE* stream, std::string_view name);
// The bytes of a file in any encoding, or "" if there is no such file.
std::string bytes_if_any(const std::string& path);

// These convert what they read to UTF-8 with `decode_text`.
std::string read_text(const std::string& path);
std::string read_standard_input();

// Also creates any missing parent folders.
void write_file(const std::string& path, std::string_view content);

// When the file was last written, moved or copied, rounded up by the file system's precision.
Instant changed_at(const std::string& path);

// When the file's content was last written. A copy may keep the time of its original.
Instant modified_at(const std::string& path);

bool is_file(const std::string& path);
bool is_directory(const std::string& path);

// The files that match, sorted. As in a shell, wildcards pass over names that start with a dot.
std::vector<std::string> expand_glob(const std::string& pattern);
// Like `expand_glob`, but also gives the folders that match.
std::vector<std::string> paths_matching(const std::string& pattern);

// Throws Error if the file is too large to be read whole.
void check_text_size(const std::string& path);

// All files in the folder and its subfolders, sorted. Hidden files, hidden folders and node_modules are skipped. "" is
// the current folder.
std::vector<std::string> files_below(const std::string& folder);

}  // namespace smart_tests
