// The only file that compiles Boost.Beast, which takes long.
#include "server/http_server.h"

#include <sys/resource.h>

#include <utility>  // Boost.Asio needs it first.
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

constexpr std::size_t k_piece = 64 << 10;

Request head_of(const Parser& parser, bool secure) {
  const auto& message = parser.get();
  Request request{.method = message.method_string()};
  request.aim_at(std::string(message.target()));
  for (const auto& field : message) request.headers[lower(std::string(field.name_string()))] = field.value();
  request.origin = (secure ? "https://" : "http://") + request.header("host");
  return request;
}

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

struct Shared {
  Application& application;
  const Limits& limits;
  bool secure = false;  // By itself, or through a proxy.
  std::set<beast::tcp_stream*> idle;
  std::size_t open = 0;
  bool stopping = false;
};

template <typename Stream>
class Conversation {
 public:
  Conversation(Stream& stream, Shared& shared)
      : stream_(stream), socket_(beast::get_lowest_layer(stream)), shared_(shared) {}

  // False when the connection is to end.
  awaitable<bool> exchange() {
    Parser parser;
    parser.header_limit(static_cast<std::uint32_t>(shared_.limits.header_bytes));
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    beast::error_code error;
    start_clock();
    shared_.idle.insert(&socket_);
    co_await http::async_read_header(stream_, buffer_, parser, asio::redirect_error(use_awaitable, error));
    shared_.idle.erase(&socket_);
    const bool malformed =
        error.category() == make_error_code(http::error::bad_method).category() && error != http::error::end_of_stream;
    if (error && !malformed) co_return false;

    const auto started = std::chrono::steady_clock::now();
    Request request = error ? Request() : head_of(parser, shared_.secure);
    std::optional<ScratchFolder> folder;
    std::optional<Response> response;
    if (error == http::error::header_limit)
      response =
          refusal(431, fmt::format("the headers are past the limit of {} KiB", shared_.limits.header_bytes >> 10));
    if (error && !response) response = refusal(400, "not a request in HTTP/1.1: " + error.message());
    if (!response) response = co_await read_body(parser, request, folder);
    const bool whole = !response;
    const std::function<void(Application::Done)> answer = [&](Application::Done done) {
      shared_.application.answer(request, std::move(done));
    };
    if (whole) response = co_await wait_for(answer);
    while (response && !response->ask_again.empty()) response = co_await ask_again(request, response->ask_again);

    const bool again = whole && parser.keep_alive() && !shared_.stopping;
    const Response sent = std::move(response).value_or(Response());
    shared_.application.answered(request, sent.status,
                                 std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    co_await write(sent, again, request.method == "HEAD");
    if (!whole) co_await drain();
    co_return again;
  }

 private:
  void start_clock() { socket_.expires_after(std::chrono::seconds(shared_.limits.idle_seconds)); }

  awaitable<std::optional<Response>> ask_again(const Request& first, std::string target) {
    asio::steady_timer pause(co_await asio::this_coro::executor, std::chrono::milliseconds(250));
    co_await pause.async_wait(use_awaitable);
    if (shared_.stopping) co_return refusal(503, "the server is stopping; ask again with GET " + target);
    pollfd client{.fd = socket_.socket().native_handle(), .events = POLLRDHUP};
    if (poll(&client, 1, 0) > 0) co_return refusal(408, "the client has stopped waiting");
    Request request{.method = "GET", .headers = first.headers, .origin = first.origin};
    request.aim_at(target);
    const std::function<void(Application::Done)> answer = [&](Application::Done done) {
      shared_.application.answer(request, std::move(done));
    };
    co_return co_await wait_for(answer);
  }

  // A response refuses the request.
  awaitable<std::optional<Response>> read_body(Parser& parser, Request& request, std::optional<ScratchFolder>& folder) {
    if (parser.is_done()) co_return std::nullopt;
    const Intake intake = shared_.application.intake_for(request);
    const std::size_t limit = intake == Intake::memory ? shared_.limits.body_bytes : shared_.limits.file_bytes;
    const Response too_large = refusal(413, fmt::format("the body is past the limit of {} MiB", limit >> 20));
    if (parser.content_length().value_or(0) > limit) co_return too_large;
    if (parser.content_length().value_or(limit) > k_piece) {
      const std::function<void(Application::Done)> admit = [&](Application::Done done) {
        shared_.application.admit(request, std::move(done));
      };
      auto refused = co_await wait_for(admit);
      if (refused) co_return refused;
    }
    start_clock();
    if (lower(request.header("expect")) == "100-continue") co_await send("HTTP/1.1 100 Continue\r\n\r\n");
    if (intake == Intake::file) request.body_file = folder.emplace().new_path("body");
    const File file(intake == Intake::file ? std::fopen(request.body_file.c_str(), "wbe") : nullptr);
    std::string piece(k_piece, 0);
    buffer_.reserve(k_piece);
    for (std::size_t total = 0; !parser.is_done();) {
      auto& body = parser.get().body();
      body.data = piece.data();
      body.size = piece.size();
      beast::error_code error;
      start_clock();
      co_await http::async_read_some(stream_, buffer_, parser, asio::redirect_error(use_awaitable, error));
      if (error && error != http::error::need_buffer) co_return refusal(400, "the body is broken: " + error.message());
      const std::size_t size = piece.size() - body.size;
      total += size;
      if (total > limit) co_return too_large;
      if (intake == Intake::memory) request.body.append(piece, 0, size);
      if (intake == Intake::file &&
          (!file || std::fwrite(piece.data(), 1, size, file.get()) != size || std::fflush(file.get()) != 0))
        co_return refusal(503, "the server cannot write a temporary file");
    }
    buffer_.shrink_to_fit();
    co_return std::nullopt;
  }

  awaitable<void> send(std::string_view bytes) {
    for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), 16 * k_piece))) {
      start_clock();
      co_await asio::async_write(stream_, asio::buffer(bytes.substr(0, 16 * k_piece)), use_awaitable);
    }
  }

  awaitable<void> write(const Response& response, bool keep_alive, bool only_head) {
    const std::size_t size = response.file.empty() ? response.body.size() : std::filesystem::file_size(response.file);
    std::string more = response.status == 401 ? "WWW-Authenticate: Bearer\r\n" : "";
    for (const auto& [name, value] : response.headers) more += fmt::format("{}: {}\r\n", name, printable(value));
    const std::string head = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nX-Content-Type-Options: nosniff\r\n{}{}\r\n",
        response.status, std::string(http::obsolete_reason(http::int_to_status(response.status))),
        response.content_type, size, more, keep_alive ? "" : "Connection: close\r\n");
    co_await send(head);
    if (only_head) co_return;
    co_await send(response.body);
    if (response.file.empty()) co_return;
    const File file = open_for_reading(response.file);
    std::string piece(k_piece, 0);
    while (const auto read = std::fread(piece.data(), 1, piece.size(), file.get()))
      co_await send(std::string_view(piece.data(), read));
  }

  // A client that is still sending would get a reset in place of the refusal.
  awaitable<void> drain() {
    socket_.expires_after(std::chrono::seconds(2));
    socket_.socket().shutdown(tcp::socket::shutdown_send);
    std::string piece(k_piece, 0);
    for (;;) co_await socket_.async_read_some(asio::buffer(piece), use_awaitable);
  }

  Stream& stream_;
  beast::tcp_stream& socket_;
  Shared& shared_;
  beast::flat_buffer buffer_;
};

template <typename Stream>
awaitable<void> converse(Stream stream, Shared& shared) {
  if constexpr (!std::is_same_v<Stream, beast::tcp_stream>) {
    beast::get_lowest_layer(stream).expires_after(std::chrono::seconds(10));
    co_await stream.async_handshake(asio::ssl::stream_base::server, use_awaitable);
  }
  Conversation<Stream> conversation(stream, shared);
  for (bool again = !shared.stopping; again;) again = co_await conversation.exchange();
}

awaitable<void> accept(tcp::acceptor& acceptor, asio::ssl::context* tls, Shared& shared) {
  const auto executor = acceptor.get_executor();
  // A connection ends with an exception whenever its client goes away.
  const auto ended = [&shared](const std::exception_ptr& /*cause*/) {
    shared.application.connections_changed(--shared.open);
  };
  while (acceptor.is_open()) {
    beast::error_code error;
    tcp::socket socket = co_await acceptor.async_accept(asio::redirect_error(use_awaitable, error));
    if (error) {
      // Out of file descriptors, until other connections end.
      asio::steady_timer pause(executor, std::chrono::milliseconds(50));
      co_await pause.async_wait(use_awaitable);
      continue;
    }
    error = socket.set_option(tcp::no_delay(true), error);
    shared.application.connections_changed(++shared.open);
    if (tls != nullptr) {
      asio::co_spawn(executor, converse(beast::ssl_stream<beast::tcp_stream>(std::move(socket), *tls), shared), ended);
    } else {
      asio::co_spawn(executor, converse(beast::tcp_stream(std::move(socket)), shared), ended);
    }
  }
}

template <typename Work>
auto explained(const std::string& subject, const Work& work) {
  try {
    return work();
  } catch (const boost::system::system_error& error) {
    throw Error("{}: {}", subject, error.code().message());
  }
}

void allow_many_connections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

void serve_http(const Listening& listening, Application& application,
                const std::function<void(const std::string&)>& ready) {
  Shared shared{.application = application,
                .limits = listening.limits,
                .secure = !listening.certificate.empty() || listening.behind_proxy};
  asio::ssl::context tls(asio::ssl::context::tls_server);
  asio::io_context io(1);
  const bool secure = !listening.certificate.empty();
  const std::string place = fmt::format("--listen {}:{}", listening.host, listening.port);
  const tcp::endpoint endpoint =
      explained(place, [&] { return tcp::resolver(io).resolve(listening.host, listening.port)->endpoint(); });
  if (!endpoint.address().is_loopback() && !secure && !listening.behind_proxy) {
    throw Error(
        "{} would send tokens over the network in the clear: give --tls-cert and --tls-key, or --behind-proxy if a "
        "proxy provides TLS",
        place);
  }
  if (secure) {
    SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
    explained("--tls-cert " + listening.certificate, [&] { tls.use_certificate_chain_file(listening.certificate); });
    explained("--tls-key " + listening.key, [&] { tls.use_private_key_file(listening.key, asio::ssl::context::pem); });
  }
  allow_many_connections();
  tcp::acceptor acceptor = explained(place, [&] { return tcp::acceptor(io, endpoint); });
  asio::signal_set signals(io, SIGTERM, SIGINT);
  signals.async_wait([&](const beast::error_code& /*error*/, int /*number*/) {
    shared.stopping = true;
    acceptor.close();
    for (auto* connection : shared.idle) connection->cancel();
  });
  asio::co_spawn(io, accept(acceptor, secure ? &tls : nullptr, shared), asio::detached);
  ready(fmt::format(fmt::runtime(listening.host.contains(':') ? "{}://[{}]:{}" : "{}://{}:{}"),
                    secure ? "https" : "http", listening.host, acceptor.local_endpoint().port()));
  io.run();
}

}  // namespace smart_tests
