#include "client/http_client.h"

#include <curl/curl.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/late_library.h"
#include "base/sorted.h"
#include "base/text.h"
#include "base/version.h"
#include "system/attached_process.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

constexpr const char* k_library = "libcurl.so.4";

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds k_silence_before_asking{4};
constexpr std::chrono::seconds k_patience_when_stopping{2};  // CI systems kill a job some seconds after SIGTERM.

struct Progress {
  const HttpRequest& request;
  Clock::time_point last = Clock::now();
  Clock::time_point last_alive = Clock::now();
  curl_off_t bytes = 0;
};

// libcurl's progress callback. Returning anything but 0 aborts the request.
int check_progress(void* context, curl_off_t /*to_get*/, curl_off_t got, curl_off_t /*to_send*/, curl_off_t sent) {
  auto& progress = *static_cast<Progress*>(context);
  if (std::exchange(progress.bytes, got + sent) != got + sent) progress.last_alive = progress.last = Clock::now();
  const auto timeout_seconds = Supervisor::signal_received() != 0
                                   ? k_patience_when_stopping
                                   : std::chrono::seconds(progress.request.timeout_seconds);
  if (Clock::now() - progress.last > timeout_seconds) return 1;
  if (!progress.request.is_alive || Clock::now() - progress.last_alive < k_silence_before_asking) return 0;
  if (!progress.request.is_alive()) return 1;
  progress.last_alive = Clock::now();
  return 0;
}

std::size_t append_to(const char* bytes, std::size_t size, std::size_t count, void* text) {
  static_cast<std::string*>(text)->append(bytes, size * count);
  return size * count;
}

// The curl program reads these variables, but libcurl does not. REQUESTS_CA_BUNDLE is the one that the vendor's client
// reads.
void set_trust(CURL* curl, bool verify) {
  // The libcurl of our tarball is Debian's, and would not look where Red Hat's systems keep their certificates.
  constexpr const char* k_red_hat_bundle = "/etc/pki/tls/certs/ca-bundle.crt";
  if (is_file(k_red_hat_bundle)) LATE(curl_easy_setopt)(curl, CURLOPT_CAINFO, k_red_hat_bundle);
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
    if (const std::string file = environment(name); !file.empty())
      LATE(curl_easy_setopt)(curl, is_directory(file) ? CURLOPT_CAPATH : CURLOPT_CAINFO, file.c_str());
  }
  if (const std::string folder = environment("SSL_CERT_DIR"); !folder.empty())
    LATE(curl_easy_setopt)(curl, CURLOPT_CAPATH, folder.c_str());
  LATE(curl_easy_setopt)(curl, CURLOPT_SSL_VERIFYPEER, verify ? 1L : 0L);
  LATE(curl_easy_setopt)(curl, CURLOPT_SSL_VERIFYHOST, verify ? 2L : 0L);
}

std::string header_of(CURL* curl, const char* name) {
  curl_header* header = nullptr;
  return LATE(curl_easy_header)(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

HttpAnswer::Failure failure_of(CURLcode code) {
  using enum HttpAnswer::Failure;
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) return certificate;
  return code == CURLE_ABORTED_BY_CALLBACK || code == CURLE_OPERATION_TIMEDOUT ? timeout : connection;
}

}  // namespace

HttpClient::HttpClient(bool verify_certificates)
    : curl_(LATE(curl_easy_init)(), LATE(curl_easy_cleanup)), verify_certificates_(verify_certificates) {}

HttpAnswer HttpClient::send(const HttpRequest& request) {
  CURL* curl = curl_.get();
  LATE(curl_easy_reset)(curl);
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(LATE(curl_slist_append)(nullptr, "Expect:"),
                                                             LATE(curl_slist_free_all));
  for (const auto& header : request.headers) LATE(curl_slist_append)(headers.get(), header.c_str());
  std::array<char, CURL_ERROR_SIZE> message{};
  Progress progress{.request = request};
  LATE(curl_easy_setopt)(curl, CURLOPT_URL, request.url.c_str());
  LATE(curl_easy_setopt)(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  LATE(curl_easy_setopt)(curl, CURLOPT_USERAGENT, fmt::format("smart-tests/{}", version()).c_str());
  LATE(curl_easy_setopt)(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
  LATE(curl_easy_setopt)(curl, CURLOPT_HTTPHEADER, headers.get());
  LATE(curl_easy_setopt)(curl, CURLOPT_ERRORBUFFER, message.data());
  LATE(curl_easy_setopt)(curl, CURLOPT_CONNECTTIMEOUT, 4L);
  LATE(curl_easy_setopt)(curl, CURLOPT_NOPROGRESS, 0L);
  LATE(curl_easy_setopt)(curl, CURLOPT_XFERINFOFUNCTION, check_progress);
  LATE(curl_easy_setopt)(curl, CURLOPT_XFERINFODATA, &progress);
  LATE(curl_easy_setopt)(curl, CURLOPT_POST, 1L);
  // libcurl reads this variable only in lower case, while the vendor's client reads it in either case.
  if (const std::string proxy = environment("HTTP_PROXY");
      !proxy.empty() && environment("http_proxy").empty() && request.url.starts_with("http:"))
    LATE(curl_easy_setopt)(curl, CURLOPT_PROXY, proxy.c_str());
  set_trust(curl, verify_certificates_);

  const File input = request.body_file.empty() ? nullptr : open_for_reading(request.body_file);
  LATE(curl_easy_setopt)(
      curl, CURLOPT_POSTFIELDSIZE_LARGE,
      static_cast<curl_off_t>(input ? std::filesystem::file_size(request.body_file) : request.body.size()));
  if (input) LATE(curl_easy_setopt)(curl, CURLOPT_READDATA, input.get());
  if (!input) LATE(curl_easy_setopt)(curl, CURLOPT_POSTFIELDS, std::to_address(request.body.begin()));
  if (std::string_view(request.method) == "GET") LATE(curl_easy_setopt)(curl, CURLOPT_HTTPGET, 1L);
  LATE(curl_easy_setopt)(curl, CURLOPT_CUSTOMREQUEST, request.method);

  HttpAnswer answer;
  File output(request.answer_file.empty() ? nullptr : std::fopen(request.answer_file.c_str(), "wbe"));
  if (!output) LATE(curl_easy_setopt)(curl, CURLOPT_WRITEFUNCTION, append_to);
  LATE(curl_easy_setopt)(curl, CURLOPT_WRITEDATA, output ? static_cast<void*>(output.get()) : &answer.body);

  const CURLcode code = LATE(curl_easy_perform)(curl);
  LATE(curl_easy_setopt)(curl, CURLOPT_ERRORBUFFER, nullptr);
  if (code == CURLE_ABORTED_BY_CALLBACK)
    return {.body = fmt::format("no answer in {} s",
                                std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - progress.last).count()),
            .failure = failure_of(code)};
  if (code != CURLE_OK)
    return {.body = message.front() != 0 ? message.data() : LATE(curl_easy_strerror)(code),
            .failure = failure_of(code)};
  LATE(curl_easy_getinfo)(curl, CURLINFO_RESPONSE_CODE, &answer.status);
  curl_off_t retry_after = 0;
  LATE(curl_easy_getinfo)(curl, CURLINFO_RETRY_AFTER, &retry_after);
  answer.retry_after = retry_after;
  if (header_of(curl, "x-ratelimit-remaining") == "0")
    answer.limit_ends_at = parse_integer(header_of(curl, "x-ratelimit-reset")).value_or(0);
  output.reset();
  if (answer.status != 200 && !request.answer_file.empty())
    answer.body = read_bytes(open_for_reading(request.answer_file).get(), request.answer_file);
  return answer;
}

}  // namespace smart_tests
