#include "client/connection.h"

#include <re2/re2.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/token.h"
#include "service/lookup.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/gzip.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

constexpr std::array k_pauses{200, 600, 1500};  // In milliseconds, before each retry.
// Total seconds. A server that asks for a longer wait is taken to be down.
constexpr std::int64_t k_longest_retry_after = 30;
constexpr std::size_t k_largest_body = 900'000;  // nginx takes 1 MiB by default, and other proxies 1 MB.
constexpr int k_probe_timeout = 6;
constexpr Instant k_longest_wait = Instant{14} * 86'400'000;

// Something in front of the server has refused a request, and may take it once it is set up differently.
class ProxyRefusal : public Error {
 public:
  using Error::Error;
};

bool is_passing(const HttpAnswer& answer) {
  return answer.failure == HttpAnswer::Failure::connection || answer.status >= 500 || answer.status == 429 ||
         answer.status == 408;
}

HttpAnswer post_with_retries(HttpClient& http, const HttpRequest& request) {
  HttpAnswer answer = http.send(request);
  std::int64_t asked_for = 0;
  for (const std::int64_t pause : k_pauses) {
    asked_for += answer.retry_after;
    if (!is_passing(answer) || asked_for > k_longest_retry_after) break;
    if (!Supervisor::pause_for(
            std::chrono::milliseconds(std::max(pause, answer.retry_after * 1000) + (random_number() % 100))))
      break;
    answer = http.send(request);
  }
  return answer;
}

// Sends a large body as several requests, so that proxies accept it. See server/request_parts.h.
HttpAnswer post_in_parts(HttpRequest request, const std::string& part_url,
                         const std::function<HttpAnswer(const HttpRequest&)>& post) {
  if (request.body.size() <= k_largest_body) return post(request);
  const std::string body_id = "Smart-Tests-Body: " + new_uid();
  std::size_t count = 0;
  for (; request.body.size() > k_largest_body; request.body.remove_prefix(k_largest_body)) {
    HttpRequest part = request;
    part.url = part_url;
    part.body = request.body.substr(0, k_largest_body);
    part.headers = {request.headers.front(), "Content-Type: application/octet-stream", body_id,
                    fmt::format("Smart-Tests-Part: {}", count++)};
    if (HttpAnswer answer = post(part); answer.status != 200) return answer;
  }
  request.headers.insert(request.headers.end(), {body_id, fmt::format("Smart-Tests-Parts-Before: {}", count)});
  return post(request);
}

// A URL may hold a password for a proxy in front of the server.
std::string without_password(std::string url) {
  static const RE2 k_user("//[^/]*@");
  RE2::Replace(&url, k_user, "//");
  return url;
}

// Returns "" if the answer is not one of our server's refusals.
std::string reason_in(const HttpAnswer& answer) {
  const Json body = Json::parse(answer.body, nullptr, false);
  return optional_at(body, "reason").is_string() ? text_at(body, "reason") : "";
}

std::string cause_of_outage(const HttpAnswer& answer) {
  if (answer.status == 0) return answer.body;
  const std::string reason = reason_in(answer);
  return fmt::format("HTTP {}{}", answer.status, reason.empty() ? "" : " (" + reason + ")");
}

[[noreturn]] void throw_refusal(const HttpAnswer& answer, const std::string& url) {
  const std::string reason = reason_in(answer);
  if (answer.status == 401 || answer.status == 403)
    throw AccessDenied("the server rejects SMART_TESTS_TOKEN: {}", reason.empty() ? "it gives no reason" : reason);
  if (reason.empty() && answer.status == 413)
    throw Outage("a proxy in front of {} refuses the request as too large (HTTP 413)", url);
  if (reason.empty())
    throw ProxyRefusal("{} answers with HTTP {}, and not as a smart-tests server: check SMART_TESTS_BASE_URL", url,
                       answer.status);
  if (answer.status == 404) throw NotFound("{}", reason);
  throw Error("{}", reason);
}

// Reads a call from the outbox. Its file is named TIME-ID.CALL, with .refused added once the server has refused it.
ServerCall call_in(const std::string& file) {
  return {.name = std::string(after_last(file.ends_with(".refused") ? file.substr(0, file.rfind('.')) : file, ".")),
          .arguments = gunzip(read_bytes(open_for_reading(file).get(), file), SIZE_MAX).value_or(""),
          .timeout_seconds = 300,
          .is_retried = false};
}

}  // namespace

Connection::Connection(ServerSettings settings) : settings_(std::move(settings)), http_(settings_.verify_certificates) {
  while (settings_.url.ends_with('/')) settings_.url.pop_back();
  if (!settings_.url.starts_with("http://") && !settings_.url.starts_with("https://"))
    throw Error("SMART_TESTS_BASE_URL must start with https:// or http://");
  if (settings_.key.empty()) {
    outage_ = "SMART_TESTS_BASE_URL is set, but SMART_TESTS_TOKEN is not";
    return;
  }
  const auto workspace = workspace_of_key(settings_.key);
  if (!workspace) throw AccessDenied("SMART_TESTS_TOKEN is not of the form v1:ORG/NAME:SECRET");
  workspace_ =
      fmt::format("/intake/organizations/{}/workspaces/{}", before_first(*workspace, "/"), after_last(*workspace, "/"));
  outbox_ = fmt::format("{}/outbox/{}", settings_.home, digest_of({settings_.url, *workspace}));
}

Json Connection::exchange(const ServerCall& call) {
  if (!outage_.empty()) throw Outage("{}", outage_);
  const std::string shown = without_password(settings_.url);
  const std::string route = workspace_ + "/native/" + call.name;
  const bool packed = call.arguments.size() > 1024;
  const std::string body = packed ? gzip(call.arguments) : call.arguments;
  HttpRequest request{
      .url = settings_.url + route,
      .headers = {"Authorization: Bearer " + settings_.key, "Idempotency-Key: " + new_uid(),
                  call.body_file.empty() ? "Content-Type: application/json" : "Content-Type: application/octet-stream"},
      .body = body,
      .body_file = call.body_file,
      .answer_file = call.answer_file,
      .timeout_seconds = call.timeout_seconds};
  if (packed) request.headers.emplace_back("Content-Encoding: gzip");
  settings_.audit(
      fmt::format(R"(POST {}{} headers={{"Authorization":"Bearer ***"}} bytes={})", shown, route, body.size()));
  if (call.timeout_seconds > ServerCall().timeout_seconds) {
    request.is_alive = [&] {
      const HttpRequest probe{.url = settings_.url + workspace_ + "/native/verify",
                              .headers = {request.headers.front()},
                              .body = "[]",
                              .timeout_seconds = k_probe_timeout};
      return HttpClient(settings_.verify_certificates).send(probe).failure == HttpAnswer::Failure::none;
    };
  }
  HttpAnswer answer = post_in_parts(request, settings_.url + workspace_ + "/native/part", [&](const HttpRequest& each) {
    return call.is_retried ? post_with_retries(http_, each) : http_.send(each);
  });
  if (answer.status == 200) {
    // A maintenance page in the server's place must not pass for a receipt.
    Json body_of_answer = call.answer_file.empty() ? Json::parse(answer.body, nullptr, false) : Json();
    if (!body_of_answer.is_discarded()) return body_of_answer;
    answer = {.body = "something else answers there", .failure = HttpAnswer::Failure::connection};
  }
  if (answer.failure == HttpAnswer::Failure::certificate)
    throw AccessDenied("{} is not trusted ({}): name its CA's file in SSL_CERT_FILE", shown, answer.body);
  if (answer.failure == HttpAnswer::Failure::none && !is_passing(answer)) throw_refusal(answer, shown);
  outage_ = fmt::format("the server {} is unreachable: {}", shown, cause_of_outage(answer));
  throw Outage("{}", outage_);
}

Json Connection::call(const ServerCall& call) {
  if (!std::exchange(outbox_sent_, true) && settings_.may_write && !outbox_.empty()) {
    has_kept_more_ = true;
    send_outbox();
    has_kept_more_ = false;
  }
  return exchange(call);
}

// Two commands may send the same file, since the server counts each build, session and report once.
void Connection::send_outbox() {
  const auto files = is_directory(outbox_) ? files_below(outbox_) : std::vector<std::string>();
  if (files.empty()) return;
  exchange({.name = "verify", .arguments = "[]"});
  std::size_t sent = 0;
  for (const auto& file : files) {
    std::error_code gone;
    if (file.ends_with(".refused")) continue;
    try {
      exchange(call_in(file));
      std::filesystem::remove(file, gone);
      ++sent;
    } catch (const Outage& outage) {
      // One file must not hold up the others, or cut this machine off, as long as the server answers.
      warn(fmt::format("{} still waits: {}", file, outage.what()));
      outage_.clear();
      exchange({.name = "verify", .arguments = "[]"});
    } catch (const ProxyRefusal& refusal) {
      warn(fmt::format("{} still waits: {}", file, refusal.what()));
    } catch (const AccessDenied&) {
      return;
    } catch (const Error& error) {
      // The upload's session may still be in another machine's outbox.
      const bool early = dynamic_cast<const NotFound*>(&error) != nullptr &&
                         now() - parse_integer(before_first(base_name(file), "-")).value_or(0) < k_longest_wait;
      if (early || !is_file(file)) continue;
      std::filesystem::rename(file, file + ".refused", gone);
      warn(fmt::format("{}.refused is not recorded: {}", file, error.what()));
    }
  }
  if (sent > 0) say(fmt::format("Sent {} that had waited for the server", counted(sent, "upload")));
}

std::vector<ServerCall> Connection::waiting() const {
  std::vector<ServerCall> calls;
  for (const auto& file :
       !outbox_.empty() && is_directory(outbox_) ? files_below(outbox_) : std::vector<std::string>()) {
    try {
      calls.push_back(call_in(file));
    } catch (const Error&) {
      // Another command may have sent it just now.
      if (is_file(file)) throw;
    }
  }
  return calls;
}

void Connection::keep(const ServerCall& call, const std::string& outage) {
  if (!std::exchange(offline_, true))
    warn(outage + (outbox_.empty()
                       ? "; nothing is recorded"
                       : fmt::format("; what this records waits in {} for the next command that gets through",
                                     folder_of(outbox_))));
  if (outbox_.empty()) return;
  has_kept_more_ = true;
  static Instant last = 0;
  last = std::max(last + 1, now());
  const std::string name = fmt::format("{}-{:.8}.{}", last, new_uid(), call.name);
  write_file(outbox_ + "/." + name, gzip(call.arguments));
  std::filesystem::rename(outbox_ + "/." + name, outbox_ + "/" + name);
}

}  // namespace smart_tests
