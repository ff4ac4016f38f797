#pragma once

// Everything that commands can ask of a workspace. StoreService answers from a database, and client/remote_service.h
// from a server. Each call is all or nothing, and an unknown build, session or subset is an Error. See
// service/calls/call.h for how to add a call.

#include "service/calls/admin.h"
#include "service/calls/agents.h"
#include "service/calls/health.h"
#include "service/calls/recording.h"
#include "service/calls/selection.h"

namespace smart_tests {

class Service {
 public:
  Service();
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  virtual ~Service();

  RecordingCalls recording;
  SelectionCalls selection;
  HealthCalls health;
  AdminCalls admin;
  AgentCalls agents;

  // Whether something that this service was asked to record has not reached the server.
  [[nodiscard]] virtual bool is_offline() const { return false; }
};
DESCRIBE_FIELDS(Service, recording, selection, health, admin, agents);

// Calls `visit` once for each row of the table of calls, with a function that finds that call in a given service.
void for_each_call(const auto& visit) {
  for_each_field<Service>([&](auto group) {
    using Group = std::remove_cvref_t<decltype(std::declval<Service>().*group.pointer)>;
    for_each_field<Group>([&](auto call) {
      visit([](Service& service) -> auto& { return service.*decltype(group)::pointer.*decltype(call)::pointer; });
    });
  });
}

}  // namespace smart_tests
