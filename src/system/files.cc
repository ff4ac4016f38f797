#include "system/files.h"

#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <span>

#include "base/error.h"
#include "base/sorted.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t k_largest_text = std::size_t{1} << 30;

struct stat status_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw Error("{}: {}", path, std::strerror(errno));
  return status;
}

Instant instant_of(const timespec& time) {
  return (time.tv_sec * 1000) + (time.tv_nsec / 1'000'000);
}

std::vector<std::string> shell_glob(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
  const std::span names(found.gl_pathv, found.gl_pathc);
  std::vector<std::string> paths(names.begin(), names.end());
  globfree(&found);
  return paths;
}

std::string glob_escaped(std::string_view path) {
  std::string escaped;
  for (const char letter : path) {
    if (std::string_view("*?[\\").contains(letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// glob(3) has no `**`, so each folder at that point is tried in turn.
void expand(const std::string& pattern, std::vector<std::string>& files) {
  const auto at = ("/" + pattern + "/").find("/**/");
  if (at == std::string::npos) {
    append(files, shell_glob(pattern));
    return;
  }
  const std::string above = pattern.substr(0, at);
  const std::string below = at + 3 < pattern.size() ? pattern.substr(at + 3) : "*";
  expand(above + below, files);
  for (const auto& folder : shell_glob(above + "*/")) {
    const fs::path path = fs::path(folder).parent_path();
    if (is_directory(folder) && !fs::is_symlink(path)) expand(glob_escaped(folder) + "**/" + below, files);
  }
}

}  // namespace

void FileCloser::operator()(std::FILE* file) const {
  static_cast<void>(std::fclose(file));
}

File open_for_reading(const std::string& path) {
  File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw Error("{}: {}", path, std::strerror(errno));
  return file;
}

std::string read_bytes(std::FILE* stream, std::string_view name) {
  std::string bytes;
  // Growing the string step by step would copy a large file several times.
  if (struct stat status{}; fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode))
    bytes.reserve(std::min(static_cast<std::size_t>(status.st_size), k_largest_text));
  std::array<char, 65536> chunk{};
  while (std::feof(stream) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stream));
    if (std::ferror(stream) != 0) throw Error("{}: {}", name, std::strerror(errno));
    if (bytes.size() > k_largest_text) throw Error("{}: larger than the limit of 1 GiB", name);
  }
  return bytes;
}

std::string bytes_if_any(const std::string& path) {
  return is_file(path) ? read_bytes(open_for_reading(path).get(), path) : "";
}

void check_text_size(const std::string& path) {
  std::error_code unsized;
  if (const auto size = fs::file_size(path, unsized); !unsized && size > k_largest_text)
    throw Error("{}: larger than the limit of 1 GiB", path);
}

std::string read_text(const std::string& path) {
  check_text_size(path);
  const std::string bytes = read_bytes(open_for_reading(path).get(), path);
  return about(path, [&] { return decode_text(bytes); });
}

std::string read_standard_input() {
  const std::string bytes = read_bytes(stdin, "standard input");
  return about("standard input", [&] { return decode_text(bytes); });
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code reported_by_fopen;
  fs::create_directories(fs::path(path).parent_path(), reported_by_fopen);
  const File file(std::fopen(path.c_str(), "wbe"));
  const bool written = file && (content.empty() || std::fwrite(content.data(), content.size(), 1, file.get()) == 1);
  if (!written || std::fflush(file.get()) != 0) throw Error("{}: cannot write: {}", path, std::strerror(errno));
}

Instant changed_at(const std::string& path) {
  const timespec time = status_of(path).st_ctim;
  // The kernel stamps files from a clock that lags by up to a tick, and some file systems keep whole seconds.
  return instant_of(time) + (time.tv_nsec == 0 ? 2000 : 10);
}

Instant modified_at(const std::string& path) {
  return instant_of(status_of(path).st_mtim);
}

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

bool is_directory(const std::string& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  std::vector<std::string> paths;
  expand(pattern, paths);
  sort_unique(paths);
  return paths;
}

std::vector<std::string> expand_glob(const std::string& pattern) {
  auto files = paths_matching(pattern);
  std::erase_if(files, std::not_fn(is_file));
  return files;
}

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code unreadable;
  fs::recursive_directory_iterator entry(folder.empty() ? "." : folder, fs::directory_options::skip_permission_denied,
                                         unreadable);
  for (; entry != fs::end(entry); entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (is_file(entry->path())) {
      files.push_back(entry->path().string().substr(folder.empty() ? 2 : 0));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace smart_tests
