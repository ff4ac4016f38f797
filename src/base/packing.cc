#include "base/packing.h"

#include <zstd.h>

#include <memory>

#include "base/error.h"

namespace smart_tests {
namespace {

constexpr std::uint64_t k_largest_value = std::uint64_t{1} << 32;

}  // namespace

std::string compress(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> k_context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(k_context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(k_context.get(), ZSTD_c_checksumFlag, 1);
  // Only the part of the buffer that the frame fills is ever touched, so the rest costs no physical memory.
  const std::size_t bound = ZSTD_compressBound(bytes.size());
  std::size_t size = 0;
  std::string frame;
  frame.resize_and_overwrite(bound, [&](char* buffer, std::size_t /*room*/) {
    size = ZSTD_compress2(k_context.get(), buffer, bound, bytes.data(), bytes.size());
    return ZSTD_isError(size) != 0 ? 0 : size;
  });
  if (ZSTD_isError(size) != 0) throw StoreError("cannot compress a value: {}", ZSTD_getErrorName(size));
  frame.shrink_to_fit();
  return frame;
}

std::string decompress(std::string_view frame) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > k_largest_value) throw_damaged_value();
  std::string bytes(size, '\0');
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> k_context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (ZSTD_decompressDCtx(k_context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
    throw_damaged_value();
  return bytes;
}

void throw_damaged_value() {
  throw StoreError(
      "the store holds a damaged value: restore a copy, or `export` what is left and `import` it into a new store");
}

void Packer::put(std::string_view text) {
  put_number(text.size());
  bytes_ += text;
}

std::size_t Unpacker::get_length() {
  const auto length = get_number();
  if (length > rest_.size()) throw_damaged_value();
  return length;
}

void Unpacker::get(std::string_view& text) {
  const std::size_t length = get_length();
  text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

void Unpacker::get(std::string& text) {
  std::string_view view;
  get(view);
  text = view;
}

}  // namespace smart_tests
