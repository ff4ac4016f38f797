#pragma once

// Reads and writes files a line at a time, with or without gzip, so that a large history need not fit in memory.

#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace smart_tests {

struct GzipCloser {
  void operator()(gzFile_s* file) const;
};

// Reads a plain or gzip file a line at a time; "-" is standard input. Throws an Error that names the file.
class LineReader {
 public:
  explicit LineReader(std::string path);

  // Returns false at the end of the file. Throws Error for a line of more than 1 GiB.
  bool next(std::string& line);

  // How much of the file has been read, from 0 to 1. It is always 0 for a pipe.
  [[nodiscard]] double share_read() const;

 private:
  bool refill();

  std::string path_;
  std::unique_ptr<gzFile_s, GzipCloser> file_;
  std::string buffer_;
  std::size_t consumed_ = 0;
  bool started_ = false;
};

// Writes lines, through gzip if the name ends in ".gz"; "-" is standard output.
// A regular file appears only at `commit`, so a failed write leaves the old one.
class LineWriter {
 public:
  explicit LineWriter(std::string path);
  LineWriter(const LineWriter&) = delete;
  LineWriter& operator=(const LineWriter&) = delete;
  ~LineWriter();

  void write(std::string_view line);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string draft_;
  std::unique_ptr<gzFile_s, GzipCloser> file_;
};

}  // namespace smart_tests
