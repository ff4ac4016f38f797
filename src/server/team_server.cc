#include "server/team_server.h"

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>
#include <variant>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "base/version.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/notifier.h"
#include "server/request_parts.h"
#include "server/routes.h"
#include "service/access.h"
#include "service/databases.h"
#include "service/learner.h"
#include "service/triggers.h"
#include "system/gzip.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

struct Match {
  const Route* route = nullptr;
  std::map<std::string, std::string> names;
};

// The client has closed its connection, so what its request has written must be rolled back.
class Abandoned : public std::exception {};

Match match_of(const Request& request) {
  for (const auto& route : all_routes()) {
    if (route.method != request.method && (request.method != "HEAD" || route.method != "GET")) continue;
    if (auto names = match_path(route.path, request.segments)) return {.route = &route, .names = std::move(*names)};
  }
  return {};
}

// The token is checked before the route, so that a caller without one cannot even learn which routes exist.
std::variant<Grant, Response> authorise(const Request& request, const Match& match,
                                        const ThreadPool::Connect& connect) {
  const std::string header = request.header("authorization");
  if (!lower(header).starts_with("bearer ")) return refusal(401, "there is no token: send `Authorization: Bearer KEY`");
  std::string_view key = trim(std::string_view(header).substr(7));
  if (key.starts_with("aegis_")) key.remove_prefix(6);
  const auto grant = authenticate(connect(), key);
  if (!grant) return refusal(401, "the token is unknown or revoked");
  if (match.route == nullptr) return refusal(404, "there is no such route on this server");
  if (match.names.contains("workspace") &&
      match.names.at("organization") + "/" + match.names.at("workspace") != grant->workspace_name)
    return refusal(403, "the token is for another workspace");
  if (grant->scope < match.route->scope)
    return refusal(403, fmt::format("the token has the scope {}, and this needs {}", scope_name(grant->scope),
                                    scope_name(match.route->scope.value_or(Scope::read))));
  return *grant;
}

// Turns exceptions into responses. A user's mistake gets 422, because that is the only status at which the vendor's
// client stops instead of falling back.
std::optional<Response> with_error_responses(const std::function<std::optional<Response>()>& work) {
  try {
    return work();
  } catch (const WorkspaceBusy&) {
    throw;  // The thread pool runs the request again when the workspace is free.
  } catch (const HistoryBehind&) {
    throw;  // The thread pool runs the request again when the learner has caught up.
  } catch (const Abandoned&) {
    return refusal(408, "the client has stopped waiting");
  } catch (const StoreError& error) {
    log_event("error", "database failed", {{"error", error.what()}});
    return refusal(503, "the server's database is not available");
  } catch (const NoAgent& error) {
    return refusal(409, error.what());
  } catch (const NotFound& error) {
    return refusal(404, error.what());
  } catch (const Error& error) {
    return refusal(422, error.what());
  } catch (const Json::exception& error) {
    return refusal(422, fmt::format("the body is not of the right shape: {}", error.what()));
  } catch (const std::exception& error) {
    log_event("error", "request failed", {{"error", error.what()}});
    return refusal(500, "the server failed; its log has the cause");
  }
}

// Both our client and the vendor's retry a 503, and ours then keeps the upload in its outbox. A learner that needs so
// long may need much longer, so the pause that is asked for makes our client fall back at once.
Response gave_up_response(ThreadPool::Wait wait) {
  const bool is_locked = wait == ThreadPool::Wait::for_lock;
  log_event("error", is_locked ? "workspace stayed locked" : "history stayed behind", Json::object());
  Response response =
      refusal(503, is_locked ? "another writer holds the workspace's lock; try again"
                             : "the server has not learned from all earlier builds yet; try again later");
  response.headers.emplace_back("Retry-After", is_locked ? "1" : "60");
  return response;
}

// A request may wait for its turn for longer than its client does. The check comes last, just before the commit.
Response handle_unless_abandoned(const Route& route, Exchange& exchange) {
  return exchange.service.in(Access::write, [&](Store /*store*/) {
    Response response = route.handle(exchange);
    if (exchange.request.is_abandoned()) throw Abandoned();
    return response;
  });
}

bool has_no_candidates(const Request& subset) {
  try {
    const bool is_gzip = subset.body.starts_with('\x1f');
    return optional_at(parse_json(is_gzip ? gunzip(subset.body, 1 << 20).value_or("") : subset.body), "testPaths") ==
           Json::array();
  } catch (const Error&) {
    return false;
  }
}

// Lists of tests shrink to a fifth. Only our own client is known to take this from every route.
Response compressed(Response response, const Request& request) {
  constexpr std::size_t k_shortest = 1024;
  if (response.body.size() < k_shortest || !request.path.contains("/native/") ||
      !request.header("accept-encoding").contains("gzip"))
    return response;
  response.body = gzip(response.body);
  response.headers.emplace_back("Content-Encoding", "gzip");
  return response;
}

// After a server error, the vendor's client falls back to the candidates that it sent. If it sent none, it would print
// no tests and exit with 0, so it gets the status that makes it stop.
std::optional<Response> without_empty_fallback(std::optional<Response> response, const Request& request,
                                               std::string_view route) {
  if (response && response->status >= 500 && route == std::string(k_workspace_path) + "/subset" &&
      has_no_candidates(request))
    response->status = 422;
  return response;
}

class TeamServer final : public Application {
 public:
  TeamServer(const std::string& database, std::size_t threads, const Limits& limits,
             const std::optional<LocalAccess>& local)
      : limits_(limits),
        is_local_(local.has_value()),
        dashboard_(database, local),
        pool_(database, threads, std::chrono::seconds(limits.lock_seconds)) {}

  void learn_later(RowId workspace) { pool_.learn_later(workspace); }

  Intake intake_for(const Request& head) override {
    if (is_page(head)) return Intake::memory;
    const Route* route = match_of(head).route;
    return route != nullptr && route->scope ? route->intake : Intake::discard;
  }

  void admit(const Request& head, Done done) override {
    if (is_page(head)) {
      done(head.header("content-length").empty() ? refusal(411, "a form must have a Content-Length")
                                                 : refusal(413, "a form may hold 64 KiB"));
      return;
    }
    pool_.post(Lane::quick, [&head, done = std::move(done)](const ThreadPool::Connect& connect) {
      done(with_error_responses([&]() -> std::optional<Response> {
        const auto access = authorise(head, match_of(head), connect);
        return std::holds_alternative<Response>(access) ? std::optional(std::get<Response>(access)) : std::nullopt;
      }));
    });
  }

  void answer(Request& request, Done done) override {
    if (is_page(request)) {
      const auto show_page = [this, &request, done](const ThreadPool::Connect& connect) {
        done(with_error_responses([&] { return dashboard_.answer(request, connect()); }));
      };
      pool_.post(Lane::page, show_page, [done](ThreadPool::Wait wait) { done(gave_up_response(wait)); });
      return;
    }
    Match match = match_of(request);
    const std::string path = match.route != nullptr ? match.route->path : "";
    if (path == "/intake/live") {
      done(Response{.body = R"({"status":"live"})"});
      return;
    }
    // The metrics have no lock, so they are read here, on the thread that updates them.
    std::string metrics = path == "/metrics" ? metrics_.text(connections_, pool_.waiting()) : "";
    const Lane lane = match.route != nullptr ? match.route->lane : Lane::quick;
    auto job = [this, &request, path, match = std::move(match), metrics = std::move(metrics), done,
                is_decoded = false](const ThreadPool::Connect& connect) mutable {
      auto response = with_error_responses([&]() -> Response {
        if (path == "/intake/ready") {
          authenticate(connect(), "");
          return {.body = R"({"status":"ready"})"};
        }
        const auto access = authorise(request, match, connect);
        if (std::holds_alternative<Response>(access)) return std::get<Response>(access);
        if (path == "/metrics") return {.body = metrics, .content_type = "text/plain; version=0.0.4"};
        StoreService service(
            {.database = connect(), .workspace = std::get<Grant>(access).workspace, .has_learner = true});
        // This job runs again if its workspace is busy, and the body is decoded in place.
        if (!std::exchange(is_decoded, true)) {
          if (auto refused = decode_body(request, service)) return std::move(*refused);
        }
        try {
          return compressed(handle(request, match, service), request);
        } catch (const HistoryBehind& behind) {
          ask_to_learn(service, behind);
          throw;
        }
      });
      done(without_empty_fallback(std::move(response), request, path));
    };
    pool_.post(lane, std::move(job), [&request, path, done](ThreadPool::Wait wait) {
      done(without_empty_fallback(gave_up_response(wait), request, path));
    });
  }

  void answered(const Request& request, unsigned status, double seconds) override {
    if (is_local_) return;
    const Route* route = match_of(request).route;
    const std::string name =
        route != nullptr ? replace_all(route->path, k_workspace_path, "") : Dashboard::route_of(request);
    metrics_.count(route != nullptr ? route->method : "", name, status, seconds);
    // Health checks and agents poll all day, and would flood the log.
    if (status == 200 && route != nullptr && (!route->scope || name.ends_with("-job"))) return;
    log_event(status >= 500 ? "error" : "info", "request",
              {{"method", request.method},
               {"path", request.path},
               {"status", status},
               {"ms", std::round(seconds * 10'000) / 10}});
  }

  void connections_changed(std::size_t open) override { connections_ = open; }

 private:
  [[nodiscard]] bool is_page(const Request& request) const { return is_local_ || Dashboard::owns(request); }

  // Joins the body to any parts that were sent ahead, and decompresses it. Returns a response only to refuse it.
  std::optional<Response> decode_body(Request& request, StoreService& service) const {
    if (!prepend_parts(service, request, limits_.body_bytes))
      return refusal(413, fmt::format("the body is past the limit of {} MiB", limits_.body_bytes >> 20));
    const std::string encoding = lower(request.header("content-encoding"));
    if (request.body.empty() || encoding.empty() || encoding == "identity") return std::nullopt;
    if (encoding != "gzip") return refusal(415, "the only Content-Encoding is gzip");
    auto plain = gunzip(request.body, limits_.body_bytes);
    if (!plain)
      return refusal(413, fmt::format("the body is past the limit of {} MiB after gunzip", limits_.body_bytes >> 20));
    request.body = std::move(*plain);
    return std::nullopt;
  }

  Response handle(const Request& request, const Match& match, StoreService& service) {
    Exchange exchange{.request = request, .names = match.names, .service = service};
    const Route& route = *match.route;
    // Only the write scope stores its answers for retries. An admin's answer may hold a new token, which is a secret.
    if (route.scope != Scope::write || route.keeps_own_key) return route.handle(exchange);
    const std::string key = request.header("idempotency-key");
    const auto work = [&] {
      return route.needs_client ? handle_unless_abandoned(route, exchange) : route.handle(exchange);
    };
    Response response =
        key.empty() ? work() : Response{.body = service.idempotently(digest_of({key, request.path, request.body}), [&] {
          return work().body;
        })};
    // A subset schedules learning too, because another replica may have stopped before it learned from an upload.
    if (route.lane == Lane::upload || route.path.ends_with("/subset")) pool_.learn_later(service.workspace());
    return response;
  }

  const Limits& limits_;
  bool is_local_;
  Dashboard dashboard_;
  Metrics metrics_;
  std::size_t connections_ = 0;
  ThreadPool pool_;
};

}  // namespace

void run_team_server(const Listening& listening, const std::string& database, std::size_t threads) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // This brings the format up to date. An SQLite file stays open, so that its write-ahead log lasts between requests.
  auto migrated = open_database(database);
  TeamServer server(database, threads, listening.limits, std::nullopt);
  // An upgrade drops what was learned, and a server that was stopped may not have learned from its last uploads.
  for (const RowId workspace : all_workspaces(*migrated)) server.learn_later(workspace);
  if (is_postgres_url(database)) migrated.reset();
  const std::jthread notifier = start_notifier(database);
  serve_http(listening, server, [&](const std::string& url) {
    log_event(
        "info", "listening",
        {{"url", url}, {"version", version()}, {"database", is_postgres_url(database) ? "PostgreSQL" : database}});
  });
  log_event("info", "stopped", Json::object());
}

void run_local_dashboard(const Listening& listening, const std::string& database, const LocalAccess& access,
                         const std::function<void(const std::string&)>& ready) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  TeamServer server(database, 0, listening.limits, access);
  serve_http(listening, server, ready);
}

}  // namespace smart_tests
