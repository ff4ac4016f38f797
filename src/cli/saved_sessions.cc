#include "cli/saved_sessions.h"

#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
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

}  // namespace

bool SavedSessions::exist() {
  return is_file(file_path());
}

SavedSessions SavedSessions::load() {
  if (!exist()) return {};
  return about(file_path(), [] {
    const Json json = parse_json(read_text(file_path()));
    SavedSessions saved{.build = text_at(json, "build")};
    for (const auto& each : optional_at(json, "sessions")) {
      SessionKind kind{.suite = text_at(each, "suite"), .observation = optional_at(each, "observation") == true};
      for (const auto& [key, value] : optional_at(each, "flavors").items())
        kind.flavors[key] = text_of(value, "flavors");
      saved.sessions.push_back({.name = text_at(each, "session"), .kind = std::move(kind)});
    }
    const std::string vendors = text_at(json, "session");
    if (saved.sessions.empty() && !vendors.empty()) saved.sessions.push_back({.name = vendors});
    return saved;
  });
}

void SavedSessions::save() const {
  Json json{{"build", build}};
  for (const auto& [name, kind] : sessions)
    json["sessions"].push_back(
        {{"session", name}, {"suite", kind.suite}, {"flavors", kind.flavors}, {"observation", kind.observation}});
  // Scripts read this key, as does the vendor's client.
  if (!sessions.empty()) json["session"] = sessions.back().name;
  write_file(file_path(), json_text(json) + "\n");
}

std::string SavedSessions::find(const SessionKind& asked) const {
  for (const auto& [name, kind] : std::views::reverse(sessions)) {
    if ((asked.suite.empty() || asked.suite == kind.suite) &&
        (asked.flavors.empty() || asked.flavors == kind.flavors) && (!asked.observation || kind.observation))
      return name;
  }
  return "";
}

}  // namespace smart_tests
