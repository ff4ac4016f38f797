#include "server/team_server.h"

#include <re2/re2.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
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
#include "service/triggers.h"
#include "store/workspaces.h"
#include "system/gzip.h"

namespace smart_tests {
namespace {

struct Match {
  const Route* route = nullptr;
  std::map<std::string, std::string> names;
};

Match match_of(const Request& request) {
  for (const auto& route : all_routes()) {
    if (route.method != request.method && (request.method != "HEAD" || route.method != "GET")) continue;
    if (auto names = match_path(route.path, request.segments)) return {.route = &route, .names = std::move(*names)};
  }
  return {};
}

// The token comes first, so that a stranger learns nothing, not even which routes there are.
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

// 422 is the one status at which the vendor's client stops, where it would otherwise fall back.
std::optional<Response> guarded(const std::function<std::optional<Response>()>& work) {
  try {
    return work();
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

// The vendor's client then has nothing to fall back on, and would print no tests and exit with 0.
bool has_no_list(const Request& subset) {
  static const RE2 k_no_list(R"("testPaths":\s*\[\s*\])");
  try {
    return RE2::PartialMatch(subset.body.starts_with("\x1f") ? gunzip(subset.body, 1 << 20).value_or("") : subset.body,
                             k_no_list);
  } catch (const Error&) {
    return false;
  }
}

class TeamServer final : public Application {
 public:
  TeamServer(const std::string& database, std::size_t threads, const Limits& limits,
             const std::optional<LocalAccess>& local)
      : limits_(limits), is_local_(local.has_value()), dashboard_(database, local), pool_(database, threads) {}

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
      done(guarded([&]() -> std::optional<Response> {
        const auto verdict = authorise(head, match_of(head), connect);
        return std::holds_alternative<Response>(verdict) ? std::optional(std::get<Response>(verdict)) : std::nullopt;
      }));
    });
  }

  void answer(Request& request, Done done) override {
    if (is_page(request)) {
      pool_.post(Lane::page, [this, &request, done = std::move(done)](const ThreadPool::Connect& connect) {
        done(guarded([&] { return dashboard_.answer(request, connect()); }));
      });
      return;
    }
    Match match = match_of(request);
    const std::string path = match.route != nullptr ? match.route->path : "";
    if (path == "/intake/live") {
      done(Response{.body = R"({"status":"live"})"});
      return;
    }
    // Read here, on the thread that counts.
    std::string metrics = path == "/metrics" ? metrics_.text(connections_, pool_.waiting()) : "";
    const Lane lane = match.route != nullptr ? match.route->lane : Lane::quick;
    pool_.post(lane, [this, &request, path, match = std::move(match), metrics = std::move(metrics),
                      done = std::move(done)](const ThreadPool::Connect& connect) {
      auto response = guarded([&]() -> Response {
        if (path == "/intake/ready") {
          authenticate(connect(), "");
          return {.body = R"({"status":"ready"})"};
        }
        const auto verdict = authorise(request, match, connect);
        if (std::holds_alternative<Response>(verdict)) return std::get<Response>(verdict);
        if (path == "/metrics") return {.body = metrics, .content_type = "text/plain; version=0.0.4"};
        return handle(request, match,
                      {.database = connect(), .workspace = std::get<Grant>(verdict).workspace, .has_learner = true});
      });
      if (response && response->status >= 500 && path == std::string(k_workspace_path) + "/subset" &&
          has_no_list(request))
        response->status = 422;
      done(std::move(response));
    });
  }

  void answered(const Request& request, unsigned status, double seconds) override {
    if (is_local_) return;
    const Route* route = match_of(request).route;
    const std::string name =
        route != nullptr ? replace_all(route->path, k_workspace_path, "") : Dashboard::route_of(request);
    metrics_.count(route != nullptr ? route->method : "", name, status, seconds);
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

  // A response refuses the request.
  std::optional<Response> decode_body(Request& request) const {
    const std::string encoding = lower(request.header("content-encoding"));
    if (request.body.empty() || encoding.empty() || encoding == "identity") return std::nullopt;
    if (encoding != "gzip") return refusal(415, "the only Content-Encoding is gzip");
    auto plain = gunzip(request.body, limits_.body_bytes);
    if (!plain)
      return refusal(413, fmt::format("the body is past the limit of {} MiB after gunzip", limits_.body_bytes >> 20));
    request.body = std::move(*plain);
    return std::nullopt;
  }

  Response handle(Request& request, const Match& match, Store store) {
    if (!prepend_parts(store, request, limits_.body_bytes))
      return refusal(413, fmt::format("the body is past the limit of {} MiB", limits_.body_bytes >> 20));
    if (auto refused = decode_body(request)) return std::move(*refused);
    StoreService service(store);
    Exchange exchange{.request = request, .names = match.names, .service = service};
    const Route& route = *match.route;
    // An admin's answer may hold a new key, which must not be stored.
    if (route.scope != Scope::write || route.keeps_own_key) return route.handle(exchange);
    const std::string key = request.header("idempotency-key");
    Response response = key.empty() ? route.handle(exchange)
                                    : Response{.body = service.once(digest_of({key, request.path, request.body}),
                                                                    [&] { return route.handle(exchange).body; })};
    // After a subset too: another replica may have stopped before it had learned an upload.
    if (route.lane == Lane::upload || route.path.ends_with("/subset")) pool_.learn_later(store.workspace);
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
  // Held open, so that SQLite keeps its log between requests.
  const auto migrated = open_database(database);
  TeamServer server(database, threads, listening.limits, std::nullopt);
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
