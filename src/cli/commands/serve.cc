#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "execute/context.h"
#include "server/routes.h"
#include "server/team_server.h"

namespace smart_tests {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const std::string address = arguments.value("--listen").value_or("127.0.0.1:8420");
  Listening listening{.host = replace_all(replace_all(address.substr(0, address.rfind(':')), "[", ""), "]", ""),
                      .port = std::string(after_last(address, ":")),
                      .certificate = arguments.value("--tls-cert").value_or(""),
                      .key = arguments.value("--tls-key").value_or(""),
                      .behind_proxy = arguments.has("--behind-proxy")};
  const auto port = parse_integer(listening.port).value_or(-1);
  if (!address.contains(':') || listening.host.empty() || port < 0 || port > 65535)
    throw Error("--listen: '{}' is not HOST:PORT, such as 127.0.0.1:8420", address);
  if (listening.certificate.empty() != listening.key.empty()) throw Error("--tls-cert and --tls-key go together");
  const auto bounded = [&](const char* option, std::int64_t usual, std::int64_t most) {
    const auto value = arguments.parsed(option, parse_positive).value_or(usual);
    if (value > most) throw Error("{}: the most is {}", option, most);
    return value;
  };
  Limits& limits = listening.limits;
  limits.body_bytes = bounded("--max-body", static_cast<std::int64_t>(limits.body_bytes >> 20), 2000) << 20;
  limits.idle_seconds = static_cast<int>(bounded("--idle-timeout", limits.idle_seconds, 86'400));
  limits.lock_seconds = static_cast<int>(bounded("--lock-timeout", limits.lock_seconds, 86'400));
  // This call only checks the setting. A wrong value should stop the server now, and not fail every upload later.
  kept_output_of_vendor_uploads();
  run_team_server(listening, context.database(),
                  bounded("--threads", std::clamp(std::thread::hardware_concurrency() + 2, 4U, 16U), 256));
  return 0;
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .help = "Serve one history to a team's CI machines",
      .options = {{"--listen", "HOST:PORT", "Where to listen (127.0.0.1:8420)"},
                  database_option(),
                  {"--tls-cert", "FILE", "The certificate chain, in PEM"},
                  {"--tls-key", "FILE", "Its key"},
                  {"--behind-proxy", "", "Listen beyond this machine without TLS, because a proxy provides it"},
                  {"--max-body", "MIB", "The largest request, also after gunzip (256)"},
                  {"--idle-timeout", "SECONDS", "Close a connection that is silent for so long (60)"},
                  {"--lock-timeout", "SECONDS", "Answer 503 to a write whose workspace stays locked for so long (45)"},
                  {"--threads", "COUNT", "For requests; the database gets seven more connections (cores + 2)"}},
      .run = run};
}

}  // namespace smart_tests
