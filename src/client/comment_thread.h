#pragma once

// Keeps one comment up to date on a GitHub pull request or a GitLab merge request.

#include <cstdint>
#include <string>

namespace smart_tests {

struct CommentThread {
  enum class Host : std::uint8_t { github, gitlab };

  Host host = Host::github;
  std::string api;            // The root of the REST API.
  std::string project;        // OWNER/NAME on GitHub, and the project's id on GitLab.
  std::int64_t number = 0;    // Of the pull request or merge request.
  std::string authorization;  // The header that carries the token.
  std::string workflow;       // Each workflow has a comment of its own.
  std::int64_t run = 0;       // It grows with each run of the workflow.
};

// GitHub refuses a comment of more than 65,536 characters, and GitLab one of more than a million.
constexpr std::size_t k_longest_comment = 60'000;

// Returns what it did, as a sentence. Throws AccessDenied if the token may not comment, and Error for other trouble.
std::string keep_comment(const CommentThread& thread, const std::string& markdown);

}  // namespace smart_tests
