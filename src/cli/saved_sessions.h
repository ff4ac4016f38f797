#pragma once

// The file `.launchable`, in which one command of `launchable` 1.x leaves the build and the session for the next.

#include <optional>
#include <string>
#include <vector>

#include "domain/build.h"

namespace smart_tests {

// What a command says about its session. An empty field says nothing.
struct SessionKind {
  std::string suite;
  Flavors flavors;
  bool observation = false;
};

struct SavedSession {
  std::string name;   // As `record session` prints it.
  std::string label;  // Its --session-name.
  SessionKind kind;
  std::optional<SessionKind> recorded_as;  // What its first `record tests` said.
};

// The vendor's client keeps one session, whatever a later command asks for. One flavor's pass would then be taken for a
// retry of another's failure, so we keep a session for each kind.
struct SavedSessions {
  std::string build;
  std::vector<SavedSession> sessions;  // Oldest first.

  static bool exist();
  static SavedSessions load();
  void save() const;

  // The latest session that agrees with `asked`, or null. Failing that, results may go to a session that still waits
  // for its first and has said less than they do.
  SavedSession* find(const SessionKind& asked, bool brings_results);
};

}  // namespace smart_tests
