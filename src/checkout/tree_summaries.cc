#include "checkout/tree_summaries.h"

#include <filesystem>

#include "system/files.h"

namespace smart_tests {

void summarise_blobs(const Git& git, std::span<const std::string> blobs, std::span<SourceFile> files,
                     SummaryCache& cache) {
  const auto key_of = [&](std::size_t n) { return files[n].is_test ? blobs[n] + "t" : blobs[n]; };
  std::vector<std::string> wanted;
  std::vector<std::size_t> unread;
  for (std::size_t n = 0; n < files.size(); ++n) {
    files[n].summary = cache.find(key_of(n));
    if (files[n].summary != nullptr) continue;
    wanted.push_back(blobs[n]);
    unread.push_back(n);
  }
  const auto remember = [&](std::size_t n, std::string_view text) {
    SourceFile& file = files[unread[n]];
    if (file.summary == nullptr) file.summary = cache.add(key_of(unread[n]), summarise_file(text, file.is_test));
  };
  read_blobs(git, wanted, k_largest_source, remember);
  for (std::size_t n = 0; n < unread.size(); ++n) remember(n, "");
}

std::string working_text(const std::string& file) {
  std::error_code absent;
  const bool readable = std::filesystem::is_regular_file(std::filesystem::symlink_status(file, absent)) &&
                        std::filesystem::file_size(file, absent) <= k_largest_source;
  return readable ? read_bytes(open_for_reading(file).get(), file) : "";
}

}  // namespace smart_tests
