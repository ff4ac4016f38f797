#pragma once

// A build is one version of the code under test: the commits of its repositories, and any uncommitted edits.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "base/time.h"
#include "domain/change.h"

namespace smart_tests {

struct Link {
  std::string title;
  std::string url;
  std::string kind;

  bool operator==(const Link&) const = default;
};
DESCRIBE_FIELDS(Link, title, url, kind);

struct Repository {
  std::string name;
  std::string commit;
  std::string tree;  // Git's hash of the commit's content. Empty if only the commit was given.
  std::string branch;
  std::optional<std::string> folder;         // Relative to the main checkout. None if only its commit was given.
  std::optional<std::string> parent_folder;  // For a submodule, the folder of the repository that holds it.
};
DESCRIBE_FIELDS(Repository, name, commit, tree, branch, folder, parent_folder);

struct PullRequest {
  std::string base_branch;  // Either field is empty if the CI system does not provide it.
  std::string base_commit;
};
DESCRIBE_FIELDS(PullRequest, base_branch, base_commit);

// Another build that is a part of this one. The component's repositories are included in this build's.
struct Component {
  std::string name;
  std::string build;  // A build's name, or an alias.
};
DESCRIBE_FIELDS(Component, name, build);

// A name that can be moved from one build to another.
struct Alias {
  std::string name;
  std::string build;
  Instant set_at = 0;
};
DESCRIBE_FIELDS(Alias, name, build, set_at);

constexpr std::string_view k_nameless_build = "nameless";

struct Build {
  std::string name;
  std::string branch;
  std::vector<Repository> repositories;
  std::vector<Link> links;
  std::optional<PullRequest> pull_request;
  std::vector<Component> components;
  std::vector<std::string> required_suites;  // From the settings. The build cannot pass without them.
  Change edits;                              // The uncommitted edits.
  std::string edits_digest;                  // A digest of the edits' contents; empty for a clean checkout.
  std::string token;                         // Tells builds apart that have neither a name nor commits.
  std::optional<Instant> time;
  // Orders the builds in the history. It is the build's time, unless that is unknown or another build has it.
  std::int64_t position = 0;

  [[nodiscard]] bool nameless() const { return !token.empty(); }
  [[nodiscard]] std::vector<std::string> commits() const;

  [[nodiscard]] std::string base_branch() const { return pull_request ? pull_request->base_branch : ""; }

  // The seed for random draws about this build. It is made of the commits, or of the name if there are none.
  [[nodiscard]] std::string seed() const;

  // Identifies the committed content, whatever its commit hash. Jenkins makes a new merge commit on each agent, so the
  // same content can have several hashes.
  [[nodiscard]] std::string content() const;

  // Identifies the content together with the uncommitted edits, whatever the build's name.
  [[nodiscard]] std::string code() const;

  // Identifies the build in any store. A name that is reused for other code gives another identity.
  [[nodiscard]] std::string identity() const;

  // The branch that the build's results count for. A pull request from a fork's `main` must not count for ours.
  [[nodiscard]] std::string line() const;
};
DESCRIBE_FIELDS(Build, name, branch, repositories, links, pull_request, components, required_suites, edits,
                edits_digest, token, time, position);

// Throws Error for a name that cannot be used in a session string or a URL.
void check_build_name(std::string_view name);

}  // namespace smart_tests
