#include "base/packing.h"

#include <zstd.h>

#include <memory>

#include "base/error.h"

namespace smart_tests {
namespace {

constexpr std::uint64_t k_largest_value = std::uint64_t{1} << 32;

}  // namespace

void Packer::put(const std::string& text) {
  put_number(text.size());
  bytes_ += text;
}

std::string Packer::compressed() const {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes_.size()), '\0');
  const auto size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes_.data(), bytes_.size());
  if (ZSTD_isError(size) != 0) throw StoreError("cannot compress a value: {}", ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

Unpacker::Unpacker(std::string_view compressed) {
  const auto size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  if (size > k_largest_value) damaged();
  bytes_.resize(size);
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> k_context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (ZSTD_decompressDCtx(k_context.get(), bytes_.data(), bytes_.size(), compressed.data(), compressed.size()) != size)
    damaged();
}

void Unpacker::damaged() {
  throw StoreError(
      "the store holds a damaged value: restore a copy, or `export` what is left and `import` it into a new store");
}

std::size_t Unpacker::get_length() {
  const auto length = get_number();
  if (length > bytes_.size() - next_) damaged();
  return length;
}

void Unpacker::get(std::string& text) {
  const auto length = get_length();
  text.assign(bytes_, next_, length);
  next_ += length;
}

}  // namespace smart_tests
