#include "cli/saved_sessions.h"

#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "checkout/repositories.h"
#include "domain/json.h"
#include "system/environment.h"
#include "system/files.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

std::string file_path() {
  const std::string folder = environment("LAUNCHABLE_SESSION_DIR");
  return (folder.empty() ? "" : folder + "/") + k_saved_sessions_file;
}

SessionKind kind_from(const Json& json) {
  SessionKind kind{.suite = text_at(json, "suite"), .observation = optional_at(json, "observation") == true};
  for (const auto& [key, value] : optional_at(json, "flavors").items()) kind.flavors[key] = text_of(value, "flavors");
  return kind;
}

Json json_of(const SessionKind& kind) {
  return {{"suite", kind.suite}, {"flavors", kind.flavors}, {"observation", kind.observation}};
}

// Once a session has results, a command that leaves out what they said is about other tests.
template <class Field>
bool agrees(Field SessionKind::* field, const SessionKind& asked, const SavedSession& session, bool may_add) {
  const Field& wanted = asked.*field;
  const Field& own = session.kind.*field;
  if (!wanted.empty() && wanted == own) return true;
  if (session.recorded_as) return wanted == (*session.recorded_as).*field;
  return wanted.empty() || (may_add && own.empty());
}

}  // namespace

bool SavedSessions::exist() {
  return is_file(file_path());
}

SavedSessions SavedSessions::load() {
  if (!exist()) return {};
  return about(file_path(), [] {
    const std::string text = read_text(file_path());
    if (trim(text).empty()) return SavedSessions();
    const Json json = parse_json(text);
    SavedSessions saved{.build = text_at(json, "build")};
    for (const auto& each : optional_at(json, "sessions")) {
      SavedSession session{.name = text_at(each, "session"), .label = text_at(each, "name"), .kind = kind_from(each)};
      if (each.contains("recorded_as")) session.recorded_as = kind_from(each["recorded_as"]);
      saved.sessions.push_back(std::move(session));
    }
    const std::string vendors = text_at(json, "session");
    if (saved.sessions.empty() && !vendors.empty()) saved.sessions.push_back({.name = vendors});
    return saved;
  });
}

void SavedSessions::save() const {
  Json json{{"build", build}};
  for (const auto& session : sessions) {
    Json entry = json_of(session.kind);
    entry.update({{"session", session.name}, {"name", session.label}});
    if (session.recorded_as) entry["recorded_as"] = json_of(*session.recorded_as);
    json["sessions"].push_back(std::move(entry));
  }
  // Scripts read this key, as does the vendor's client.
  if (!sessions.empty()) json["session"] = sessions.back().name;
  write_file(file_path(), json_text(json) + "\n");
}

SavedSession* SavedSessions::find(const SessionKind& asked, bool brings_results) {
  for (const bool may_add : {false, brings_results}) {
    for (auto& session : std::views::reverse(sessions)) {
      if (agrees(&SessionKind::suite, asked, session, may_add) &&
          agrees(&SessionKind::flavors, asked, session, may_add) && (!asked.observation || session.kind.observation))
        return &session;
    }
  }
  return nullptr;
}

}  // namespace smart_tests
