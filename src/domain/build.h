#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "domain/change.h"

namespace smart_tests {

struct Link {
  std::string title;
  std::string url;
  std::string kind;

  bool operator==(const Link&) const = default;
};

struct Repository {
  std::string name;
  std::string commit;
  std::string tree;  // Git's hash of the commit's content. Empty if only the commit was given.
  std::string branch;
  std::optional<std::string> folder;         // Relative to the main checkout. None if only its commit was given.
  std::optional<std::string> parent_folder;  // For a submodule, the folder of the repository that holds it.
};

struct PullRequest {
  std::string base_branch;  // Either may be empty, as far as the CI system tells.
  std::string base_commit;
};

// Another build that this one is made with. Its repositories are among this one's.
struct Component {
  std::string name;
  std::string build;  // A build's name, or an alias.
};

// A name that can be moved from one build to another.
struct Alias {
  std::string name;
  std::string build;
  Instant set_at = 0;
};

constexpr std::string_view k_nameless_build = "nameless";

struct Build {
  std::string name;
  std::string branch;
  std::vector<Repository> repositories;
  std::vector<Link> links;
  std::optional<PullRequest> pull_request;
  std::vector<Component> components;
  std::vector<std::string> required_suites;  // From the settings: it cannot pass without them.
  Change edits;                              // Uncommitted.
  std::string edits_digest;                  // Of their contents; empty for a clean checkout.
  std::string token;                         // Tells builds apart that have neither a name nor commits.
  std::optional<Instant> time;
  std::int64_t position = 0;  // Orders the history: the time, unless that is unknown or taken.

  [[nodiscard]] bool nameless() const { return !token.empty(); }
  [[nodiscard]] std::vector<std::string> commits() const;

  [[nodiscard]] std::string base_branch() const { return pull_request ? pull_request->base_branch : ""; }

  // What draws by lot are seeded with: the commits, else the name.
  [[nodiscard]] std::string seed() const;

  // Equal for the same committed content, however it got its commit hash: Jenkins merges anew on each agent.
  [[nodiscard]] std::string content() const;

  // Equal for the same content and uncommitted edits, whatever the name.
  [[nodiscard]] std::string code() const;

  // Equal for the same build in any store. A name that is reused for other code is another build.
  [[nodiscard]] std::string identity() const;

  // The branch that its results count for. A pull request from a fork's `main` must not count for ours.
  [[nodiscard]] std::string line() const;
};

// Throws Error for a name that cannot stand in a session string or a URL.
void check_build_name(std::string_view name);

}  // namespace smart_tests
