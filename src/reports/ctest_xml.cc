#include <openssl/evp.h>
#include <zlib.h>

#include <array>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "reports/formats.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

// Unless told not to, CTest writes output as base64 of zlib. It limits that output to some hundred KiB.
constexpr std::size_t k_longest_value = 16 << 20;

std::string decompressed(std::string_view encoded) {
  std::vector<unsigned char> packed(encoded.size() + 3);
  const int size = EVP_DecodeBlock(packed.data(), reinterpret_cast<const unsigned char*>(encoded.data()),
                                   static_cast<int>(encoded.size()));
  z_stream stream{.next_in = packed.data(), .avail_in = static_cast<uInt>(std::max(size, 0))};
  ClippedText text;
  std::array<char, 16384> chunk{};
  for (int status = inflateInit(&stream); status == Z_OK && stream.total_out < k_longest_value;) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append({chunk.data(), chunk.size() - stream.avail_out});
  }
  inflateEnd(&stream);
  return valid_utf8(text.take());
}

class CTestHandler final : public XmlHandler {
 public:
  explicit CTestHandler(const CaseSink& sink) : sink_(sink) {}

  void open(std::string_view element, const XmlAttributes& attributes) override {
    value_.clear();
    if (element == "Test") {
      const auto status = attributes["Status"];
      in_test_ = !status.empty();  // The Test elements inside TestList have no status, and are no results.
      case_ = {.result = {.status = status == "notrun" ? Status::skipped : Status::failed}};
      if (status == "passed") case_.result.status = Status::passed;
    }
    if (element == "NamedMeasurement") measurement_ = attributes["name"];
    if (element == "Measurement") measurement_ = k_output;
    if (element == "Value") compressed_ = !attributes["compression"].empty();
  }

  void close(std::string_view element) override {
    if (!in_test_) return;
    CaseResult& result = case_.result;
    if (element == "Name") case_.name = value_;
    if (element == "Value" && measurement_ == "Execution Time") result.duration = parse_seconds(value_);
    if (element == "Value" && measurement_ == "Completion Status" && ctest_could_not_start(value_))
      result.status = Status::failed;
    if (element == "Value" && measurement_ == "Completion Status" && value_ == "Fixture dependency failed")
      result.cause = Cause::stop;
    if (element == "Value" && measurement_ == k_output)
      result.output = compressed_ ? decompressed(trim(value_)) : clipped(value_);
    if (element != "Test") return;
    if (result.status != Status::passed) result.errors = result.output;
    in_test_ = false;
    sink_(std::exchange(case_, {}));
  }

  void text(std::string_view text) override {
    if (value_.size() < k_longest_value) value_ += text;
  }

 private:
  static constexpr std::string_view k_output = "<output>";

  const CaseSink& sink_;
  ReportedCase case_;
  bool in_test_ = false;
  bool compressed_ = false;
  std::string measurement_;
  std::string value_;
};

}  // namespace

bool ctest_could_not_start(std::string_view completion) {
  return completion == "Unable to find executable" || completion == "Required Files Missing" ||
         completion == "Missing Configuration";
}

std::unique_ptr<XmlHandler> ctest_handler(const CaseSink& sink) {
  return std::make_unique<CTestHandler>(sink);
}

}  // namespace smart_tests
