#pragma once

// The files of this folder are the table of calls, and each ServiceCall is one row of it. The server makes a route from
// each row, and the client a request. To add a call, add a member to one of the groups and to its DESCRIBE_FIELDS list,
// and a line in store_service.cc that names the function which does the work.
//
// On the wire a call is a POST to native/NAME with a JSON list of its arguments. A client and a server may differ in
// version, and uploads may wait in an outbox through an upgrade. So never rename a call, and add arguments only at the
// end, where a missing one gets its default. A field may be renamed only if its JSON keeps the old name, through
// `k_json_keys` in domain/json_codec.h, and if no stored blob has a column for it.

#include <functional>
#include <utility>

#include "base/describe.h"
#include "domain/session.h"
#include "domain/token.h"

namespace smart_tests {

// How long a client waits for the answer. The first call of every command is a quick one, so that a server which hangs
// is found out soon.
enum class Timeout : std::uint8_t { quick, slow, bulk };

template <typename Signature>
struct ServiceCall;

template <typename Result, typename... Parameters>
struct ServiceCall<Result(Parameters...)> {
  const char* name = "";
  Scope scope = Scope::read;  // The scope that a token needs to make the call.
  Timeout timeout = Timeout::quick;
  std::function<Result(Parameters...)> work;

  Result operator()(Parameters... arguments) const { return work(std::forward<Parameters>(arguments)...); }
};

// A session as a script names it: `builds/<build>/test_sessions/<id>`.
struct SessionName {
  std::string build;
  PublicId id = 0;
};
DESCRIBE_FIELDS(SessionName, build, id);

}  // namespace smart_tests
