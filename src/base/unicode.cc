#include "base/unicode.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/error.h"

namespace smart_tests {

std::string decode_text(std::string_view bytes) {
  if (bytes.empty()) return {};
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const auto size = static_cast<std::int32_t>(bytes.size());
  const char* encoding = ucnv_detectUnicodeSignature(std::to_address(bytes.begin()), size, &mark, &status);
  const icu::LocalUConverterPointer converter(ucnv_open(encoding != nullptr ? encoding : "UTF-8", &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::string text;
  // No encoding grows more than fourfold in UTF-8. The part of the buffer that stays untouched costs no memory.
  const auto room = static_cast<std::int32_t>(std::min<std::size_t>(4 * bytes.size(), INT32_MAX));
  text.resize_and_overwrite(room, [&](char* target, std::size_t /*size*/) {
    const auto length =
        ucnv_toAlgorithmic(UCNV_UTF8, converter.getAlias(), target, room, bytes.data() + mark, size - mark, &status);
    return U_SUCCESS(status) != 0 ? length : 0;
  });
  if (U_FAILURE(status) != 0 || text.contains('\0')) {
    throw Error("not text in UTF-8, or in UTF-16 with a byte order mark");
  }
  // Old Mac programs end lines with a carriage return alone.
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8(icu::StringPiece(bytes)).toUTF8String(text);
  return text;
}

}  // namespace smart_tests
