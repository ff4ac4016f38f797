#include "system/line_files.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"

namespace smart_tests {
namespace {

constexpr unsigned k_chunk = 1U << 18;
constexpr std::size_t k_longest_line = std::size_t{1} << 30;

}  // namespace

void GzipCloser::operator()(gzFile_s* file) const {
  gzclose(file);
}

LineReader::LineReader(std::string path)
    : path_(std::move(path)), file_(path_ == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path_.c_str(), "rbe")) {
  if (!file_) throw Error("{}: {}", path_, std::strerror(errno));
}

double LineReader::share_read() const {
  std::error_code unsized;
  const auto size = static_cast<double>(std::filesystem::file_size(path_, unsized));
  return unsized || size == 0 ? 0 : static_cast<double>(gzoffset(file_.get())) / size;
}

bool LineReader::refill() {
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  const auto kept = buffer_.size();
  if (kept > k_longest_line) throw Error("{}: a line is longer than the limit of 1 GiB", path_);
  buffer_.resize(kept + k_chunk);
  const int size = gzread(file_.get(), &buffer_[kept], k_chunk);
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);
  if (status != Z_OK) throw Error("{}: {}", path_, after_last(cause, ": "));
  buffer_.resize(kept + size);
  return size > 0;
}

bool LineReader::next(std::string& line) {
  if (!std::exchange(started_, true) && refill() && static_cast<unsigned char>(buffer_[0]) > 0x7f) {
    // A JSON line starts with an ASCII character, so this must be a byte order mark. In the encoding that it names a
    // newline may take several bytes, so the whole file is decoded at once.
    while (refill()) {
    }
    buffer_ = about(path_, [&] { return decode_text(buffer_); });
  }
  std::size_t searched = 0;
  while (true) {
    const auto end = buffer_.find('\n', consumed_ + searched);
    searched = buffer_.size() - consumed_;
    if (end == std::string::npos && refill()) continue;
    if (searched == 0) return false;
    line.assign(buffer_, consumed_, end - consumed_);
    consumed_ = end == std::string::npos ? buffer_.size() : end + 1;
    return true;
  }
}

LineWriter::LineWriter(std::string path) : path_(std::move(path)) {
  const char* mode = path_.ends_with(".gz") ? "wbe" : "wbTe";
  if (path_ == "-") {
    file_.reset(gzdopen(dup(STDOUT_FILENO), mode));
  } else {
    std::error_code reported_by_gzopen;
    std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), reported_by_gzopen);
    const auto status = std::filesystem::symlink_status(path_, reported_by_gzopen);
    if (!exists(status) || is_regular_file(status)) draft_ = fmt::format("{}.{}.tmp", path_, getpid());
    file_.reset(gzopen((draft_.empty() ? path_ : draft_).c_str(), mode));
  }
  if (!file_) fail();
}

LineWriter::~LineWriter() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void LineWriter::write(std::string_view line) {
  if (gzfwrite(line.data(), 1, line.size(), file_.get()) != line.size() || gzputc(file_.get(), '\n') < 0) fail();
}

void LineWriter::commit() {
  if (gzclose(file_.release()) != Z_OK) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
}

void LineWriter::fail() const {
  throw Error("{}: cannot write: {}", path_, std::strerror(errno));
}

}  // namespace smart_tests
