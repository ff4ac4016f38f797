#include "client/waiting_uploads.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

bool is_about(const ServerCall& call, const GateQuestion& question) {
  if (call.name != "events" && call.name != "test_sessions") return false;
  const Json arguments = Json::parse(call.arguments, nullptr, false);
  if (!arguments.is_array() || arguments.empty()) return false;
  const Json& session = optional_at(arguments.front(), "session");
  if (call.name == "test_sessions")
    return question.session == 0 && text_at(optional_at(session, "build"), "name") == question.build;
  // An upload that names only its subset may belong to any session.
  const PublicId id = parse_integer(text_at(session, "id")).value_or(0);
  return id == 0 || (question.session == 0 ? text_at(session, "build") == question.build : id == question.session);
}

}  // namespace

void add_waiting_uploads(std::span<const ServerCall> waiting, const GateQuestion& question, Verdict& verdict) {
  const auto count = std::ranges::count_if(waiting, [&](const ServerCall& call) { return is_about(call, question); });
  if (count == 0) return;
  verdict.problems.push_back(
      {.kind = Problem::Kind::absence,
       .text = fmt::format("this machine's outbox holds {} that the server has not taken", counted(count, "upload"))});
}

}  // namespace smart_tests
