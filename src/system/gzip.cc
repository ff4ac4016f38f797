#include "system/gzip.h"

#include <zlib.h>

#include <array>
#include <memory>

#include "base/error.h"

namespace smart_tests {
namespace {

constexpr int k_gzip_window = MAX_WBITS + 16;

z_stream stream_over(std::string_view bytes) {
  if (bytes.size() > UINT32_MAX / 2) throw Error("more than the limit of 2 GiB at a time");
  return {.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(std::to_address(bytes.begin()))),
          .avail_in = static_cast<uInt>(bytes.size())};
}

}  // namespace

std::string gzip(std::string_view bytes) {
  z_stream stream = stream_over(bytes);
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, k_gzip_window, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), 0);
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::optional<std::string> gunzip(std::string_view bytes, std::size_t largest) {
  z_stream stream = stream_over(bytes);
  inflateInit2(&stream, k_gzip_window);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::string plain;
  std::array<char, 65536> piece{};
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
    // A gzip file may consist of several compressed streams in a row.
    if (status == Z_STREAM_END) inflateReset(&stream);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw Error("broken gzip: {}", stream.msg != nullptr ? stream.msg : "it is cut short");
    plain.append(piece.data(), piece.size() - stream.avail_out);
    if (plain.size() > largest) return std::nullopt;
  }
  return plain;
}

}  // namespace smart_tests
