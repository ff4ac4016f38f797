// Boost.Beast is slow to compile, so no other file includes it.
#include "server/http_server.h"

#include <sys/resource.h>

#include <utility>  // Boost.Asio uses std::exchange without including this.
// clang-format off
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/ssl.hpp>
// clang-format on
#include <poll.h>

#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "system/files.h"

namespace smart_tests {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using Parser = http::request_parser<http::buffer_body>;

constexpr std::size_t k_chunk_bytes = 64 << 10;

Request head_of(const Parser& parser, bool secure) {
  const auto& message = parser.get();
  Request request{.method = message.method_string()};
  request.aim_at(std::string(message.target()));
  for (const auto& field : message) request.headers[lower(std::string(field.name_string()))] = field.value();
  request.origin = (secure ? "https://" : "http://") + request.header("host");
  return request;
}

bool has_hung_up(int socket) {
  pollfd client{.fd = socket, .events = POLLRDHUP};
  return poll(&client, 1, 0) > 0;
}

// Calls `start`, and suspends the coroutine until the callback is called, which may happen on another thread.
awaitable<std::optional<Response>> wait_for(std::function<void(Application::Done)> start) {
  const auto executor = co_await asio::this_coro::executor;
  asio::steady_timer signal(executor, asio::steady_timer::time_point::max());
  std::optional<Response> result;
  start([&, executor](std::optional<Response> response) {
    result = std::move(response);
    asio::post(executor, [&signal] { signal.cancel(); });
  });
  beast::error_code cancelled;
  co_await signal.async_wait(asio::redirect_error(use_awaitable, cancelled));
  co_return result;
}

// What all connections share. Only the I/O thread touches it.
struct ServerState {
  Application& application;
  const Limits& limits;
  bool secure = false;                // Clients use HTTPS, whether this server or a proxy provides it.
  std::set<beast::tcp_stream*> idle;  // These connections are between requests, so a shutdown may close them.
  std::size_t open = 0;
  bool stopping = false;
};

template <typename Stream>
class HttpConnection {
 public:
  HttpConnection(Stream& stream, ServerState& server)
      : stream_(stream), socket_(beast::get_lowest_layer(stream)), server_(server) {}

  // Reads one request and answers it. Returns false if the connection must then be closed.
  awaitable<bool> serve_request() {
    Parser parser;
    parser.header_limit(static_cast<std::uint32_t>(server_.limits.header_bytes));
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    beast::error_code error;
    reset_idle_timeout();
    server_.idle.insert(&socket_);
    co_await http::async_read_header(stream_, buffer_, parser, asio::redirect_error(use_awaitable, error));
    server_.idle.erase(&socket_);
    const bool malformed =
        error.category() == make_error_code(http::error::bad_method).category() && error != http::error::end_of_stream;
    if (error && !malformed) co_return false;

    const auto started = std::chrono::steady_clock::now();
    Request request = error ? Request() : head_of(parser, server_.secure);
    request.is_abandoned = [socket = socket_.socket().native_handle()] { return has_hung_up(socket); };
    std::optional<ScratchFolder> folder;
    std::optional<Response> response;
    if (error == http::error::header_limit)
      response =
          refusal(431, fmt::format("the headers are past the limit of {} KiB", server_.limits.header_bytes >> 10));
    if (error && !response) response = refusal(400, "not a request in HTTP/1.1: " + error.message());
    if (!response) response = co_await read_body(parser, request, folder);
    const bool fully_read = !response;
    const std::function<void(Application::Done)> answer = [&](Application::Done done) {
      server_.application.answer(request, std::move(done));
    };
    if (fully_read) response = co_await wait_for(answer);
    while (response && !response->ask_again.empty()) response = co_await ask_again(request, response->ask_again);

    const bool keep_alive = fully_read && parser.keep_alive() && !server_.stopping;
    const Response sent = std::move(response).value_or(Response());
    server_.application.answered(request, sent.status,
                                 std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    co_await write(sent, keep_alive, request.method == "HEAD");
    if (!fully_read) co_await drain();
    co_return keep_alive;
  }

 private:
  void reset_idle_timeout() { socket_.expires_after(std::chrono::seconds(server_.limits.idle_seconds)); }

  // Runs one round of long polling; see Response::ask_again.
  awaitable<std::optional<Response>> ask_again(const Request& first, std::string target) {
    asio::steady_timer pause(co_await asio::this_coro::executor, std::chrono::milliseconds(250));
    co_await pause.async_wait(use_awaitable);
    if (server_.stopping) co_return refusal(503, "the server is stopping; ask again with GET " + target);
    if (first.is_abandoned()) co_return refusal(408, "the client has stopped waiting");
    Request request{.method = "GET", .headers = first.headers, .origin = first.origin};
    request.aim_at(target);
    const std::function<void(Application::Done)> answer = [&](Application::Done done) {
      server_.application.answer(request, std::move(done));
    };
    co_return co_await wait_for(answer);
  }

  // Returns a response only to refuse the request.
  awaitable<std::optional<Response>> read_body(Parser& parser, Request& request, std::optional<ScratchFolder>& folder) {
    if (parser.is_done()) co_return std::nullopt;
    const Intake intake = server_.application.intake_for(request);
    const std::size_t limit = intake == Intake::memory ? server_.limits.body_bytes : server_.limits.file_bytes;
    const Response too_large = refusal(413, fmt::format("the body is past the limit of {} MiB", limit >> 20));
    if (parser.content_length().value_or(0) > limit) co_return too_large;
    if (parser.content_length().value_or(limit) > k_chunk_bytes) {
      const std::function<void(Application::Done)> admit = [&](Application::Done done) {
        server_.application.admit(request, std::move(done));
      };
      auto refused = co_await wait_for(admit);
      if (refused) co_return refused;
    }
    reset_idle_timeout();
    if (lower(request.header("expect")) == "100-continue") co_await send("HTTP/1.1 100 Continue\r\n\r\n");
    if (intake == Intake::file) request.body_file = folder.emplace().new_path("body");
    const File file(intake == Intake::file ? std::fopen(request.body_file.c_str(), "wbe") : nullptr);
    std::string chunk(k_chunk_bytes, 0);
    buffer_.reserve(k_chunk_bytes);
    for (std::size_t total = 0; !parser.is_done();) {
      auto& body = parser.get().body();
      body.data = chunk.data();
      body.size = chunk.size();
      beast::error_code error;
      reset_idle_timeout();
      co_await http::async_read_some(stream_, buffer_, parser, asio::redirect_error(use_awaitable, error));
      if (error && error != http::error::need_buffer) co_return refusal(400, "the body is broken: " + error.message());
      const std::size_t size = chunk.size() - body.size;
      total += size;
      if (total > limit) co_return too_large;
      if (intake == Intake::memory) request.body.append(chunk, 0, size);
      if (intake == Intake::file &&
          (!file || std::fwrite(chunk.data(), 1, size, file.get()) != size || std::fflush(file.get()) != 0))
        co_return refusal(503, "the server cannot write a temporary file");
    }
    buffer_.shrink_to_fit();
    co_return std::nullopt;
  }

  awaitable<void> send(std::string_view bytes) {
    for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), 16 * k_chunk_bytes))) {
      reset_idle_timeout();
      co_await asio::async_write(stream_, asio::buffer(bytes.substr(0, 16 * k_chunk_bytes)), use_awaitable);
    }
  }

  awaitable<void> write(const Response& response, bool keep_alive, bool only_head) {
    const std::size_t size = response.file.empty() ? response.body.size() : std::filesystem::file_size(response.file);
    std::string extra_headers = response.status == 401 ? "WWW-Authenticate: Bearer\r\n" : "";
    for (const auto& [name, value] : response.headers)
      extra_headers += fmt::format("{}: {}\r\n", name, printable(value));
    const std::string head = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nX-Content-Type-Options: nosniff\r\n{}{}\r\n",
        response.status, std::string(http::obsolete_reason(http::int_to_status(response.status))),
        response.content_type, size, extra_headers, keep_alive ? "" : "Connection: close\r\n");
    co_await send(head);
    if (only_head) co_return;
    co_await send(response.body);
    if (response.file.empty()) co_return;
    const File file = open_for_reading(response.file);
    std::string chunk(k_chunk_bytes, 0);
    while (const auto read = std::fread(chunk.data(), 1, chunk.size(), file.get()))
      co_await send(std::string_view(chunk.data(), read));
  }

  // Closing a socket with unread data resets the connection, and a client that is still sending would never see the
  // refusal. So the rest of its request is read and discarded, for a short time.
  awaitable<void> drain() {
    socket_.expires_after(std::chrono::seconds(2));
    socket_.socket().shutdown(tcp::socket::shutdown_send);
    std::string chunk(k_chunk_bytes, 0);
    for (;;) co_await socket_.async_read_some(asio::buffer(chunk), use_awaitable);
  }

  Stream& stream_;
  beast::tcp_stream& socket_;
  ServerState& server_;
  beast::flat_buffer buffer_;
};

template <typename Stream>
awaitable<void> serve_connection(Stream stream, ServerState& server) {
  if constexpr (!std::is_same_v<Stream, beast::tcp_stream>) {
    beast::get_lowest_layer(stream).expires_after(std::chrono::seconds(10));
    co_await stream.async_handshake(asio::ssl::stream_base::server, use_awaitable);
  }
  HttpConnection<Stream> connection(stream, server);
  for (bool again = !server.stopping; again;) again = co_await connection.serve_request();
}

awaitable<void> accept(tcp::acceptor& acceptor, asio::ssl::context* tls, ServerState& server) {
  const auto executor = acceptor.get_executor();
  // The exception is ignored, because a client that simply goes away causes one.
  const auto ended = [&server](const std::exception_ptr& /*cause*/) {
    server.application.connections_changed(--server.open);
  };
  while (acceptor.is_open()) {
    beast::error_code error;
    tcp::socket socket = co_await acceptor.async_accept(asio::redirect_error(use_awaitable, error));
    if (error) {
      // The usual cause is a lack of file descriptors, which passes when other connections close.
      asio::steady_timer pause(executor, std::chrono::milliseconds(50));
      co_await pause.async_wait(use_awaitable);
      continue;
    }
    error = socket.set_option(tcp::no_delay(true), error);
    server.application.connections_changed(++server.open);
    if (tls != nullptr) {
      asio::co_spawn(executor, serve_connection(beast::ssl_stream<beast::tcp_stream>(std::move(socket), *tls), server),
                     ended);
    } else {
      asio::co_spawn(executor, serve_connection(beast::tcp_stream(std::move(socket)), server), ended);
    }
  }
}

template <typename Work>
auto with_error_subject(const std::string& subject, const Work& work) {
  try {
    return work();
  } catch (const boost::system::system_error& error) {
    throw Error("{}: {}", subject, error.code().message());
  }
}

void raise_open_file_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

void serve_http(const Listening& listening, Application& application,
                const std::function<void(const std::string&)>& ready) {
  ServerState server{.application = application,
                     .limits = listening.limits,
                     .secure = !listening.certificate.empty() || listening.behind_proxy};
  asio::ssl::context tls(asio::ssl::context::tls_server);
  asio::io_context io(1);
  const bool secure = !listening.certificate.empty();
  const std::string place = fmt::format("--listen {}:{}", listening.host, listening.port);
  const tcp::endpoint endpoint =
      with_error_subject(place, [&] { return tcp::resolver(io).resolve(listening.host, listening.port)->endpoint(); });
  if (!endpoint.address().is_loopback() && !secure && !listening.behind_proxy) {
    throw Error(
        "{} would send tokens over the network in the clear: give --tls-cert and --tls-key, or --behind-proxy if a "
        "proxy provides TLS",
        place);
  }
  if (secure) {
    SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
    with_error_subject("--tls-cert " + listening.certificate,
                       [&] { tls.use_certificate_chain_file(listening.certificate); });
    with_error_subject("--tls-key " + listening.key,
                       [&] { tls.use_private_key_file(listening.key, asio::ssl::context::pem); });
  }
  raise_open_file_limit();
  tcp::acceptor acceptor = with_error_subject(place, [&] { return tcp::acceptor(io, endpoint); });
  asio::signal_set signals(io, SIGTERM, SIGINT);
  signals.async_wait([&](const beast::error_code& /*error*/, int /*number*/) {
    server.stopping = true;
    acceptor.close();
    for (auto* connection : server.idle) connection->cancel();
  });
  asio::co_spawn(io, accept(acceptor, secure ? &tls : nullptr, server), asio::detached);
  ready(fmt::format(fmt::runtime(listening.host.contains(':') ? "{}://[{}]:{}" : "{}://{}:{}"),
                    secure ? "https" : "http", listening.host, acceptor.local_endpoint().port()));
  io.run();
}

}  // namespace smart_tests
