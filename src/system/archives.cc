#include "system/archives.h"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <memory>

#include "base/error.h"
#include "base/late_library.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

constexpr const char* k_library = "libarchive.so.13";

[[noreturn]] void fail(archive* reader, const std::string& path) {
  const char* cause = LATE(archive_error_string)(reader);
  throw Error("{}: broken archive: {}", path, cause != nullptr ? cause : "it is cut short");
}

std::string content_of(archive* reader, const std::string& path, const std::string& name, std::size_t largest) {
  std::string content;
  std::array<char, 65536> chunk{};
  while (const auto size = LATE(archive_read_data)(reader, chunk.data(), chunk.size())) {
    if (size < 0) fail(reader, path);
    content.append(chunk.data(), size);
    if (content.size() > largest) throw Error("{}: {} is larger than the limit of {} MiB", path, name, largest >> 20);
  }
  return content;
}

}  // namespace

bool read_archive(const std::string& path, std::size_t largest, const std::function<bool(const std::string&)>& wanted,
                  const std::function<void(const std::string&, std::string_view)>& take) {
  // libarchive gives names in the locale's encoding, and gives no name at all if that encoding cannot represent it.
  static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
  const std::unique_ptr<archive, int (*)(archive*)> reader(LATE(archive_read_new)(), LATE(archive_read_free));
  for (const auto support : {LATE(archive_read_support_format_zip), LATE(archive_read_support_format_tar),
                             LATE(archive_read_support_filter_gzip), LATE(archive_read_support_filter_bzip2),
                             LATE(archive_read_support_filter_xz), LATE(archive_read_support_filter_zstd)})
    support(reader.get());
  if (LATE(archive_read_open_filename)(reader.get(), path.c_str(), 65536) != ARCHIVE_OK) return false;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = LATE(archive_read_next_header)(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) fail(reader.get(), path);
    const char* spelled = LATE(archive_entry_pathname)(entry);
    const std::string name = valid_utf8(spelled != nullptr ? spelled : "unnamed");
    if (LATE(archive_entry_filetype)(entry) == AE_IFREG && wanted(name))
      take(name, content_of(reader.get(), path, name, largest));
  }
  return true;
}

}  // namespace smart_tests
