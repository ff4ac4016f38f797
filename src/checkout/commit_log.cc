#include "checkout/commit_log.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "domain/json.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// `time` is strict ISO 8601, such as 2026-01-02T03:04:05+09:00.
Signature signature_of(std::string_view email, std::string_view time) {
  Signature signature{.email_sha256 = sha256_hex(email), .when = parse_timestamp(time).value_or(0)};
  const auto zone = time.substr(time.size() - std::min<std::size_t>(time.size(), 6));
  if (zone.size() == 6 && (zone[0] == '+' || zone[0] == '-')) {
    const auto minutes =
        (parse_integer(zone.substr(1, 2)).value_or(0) * 60) + parse_integer(zone.substr(4)).value_or(0);
    signature.zone_minutes = static_cast<int>(zone[0] == '-' ? -minutes : minutes);
  }
  return signature;
}

std::vector<Parent> parents_of(std::string_view hashes) {
  std::vector<Parent> parents;
  for (const auto hash : split(hashes, " ")) {
    if (!hash.empty()) parents.push_back({.hash = std::string(hash)});
  }
  return parents;
}

// The oldest commits of a shallow clone seem to have no parents. Git lists them in a file.
void mark_shallow_commits(const Git& git, std::vector<Commit>& commits) {
  if (std::ranges::none_of(commits, [](const Commit& commit) { return commit.parents.empty(); })) return;
  const std::string file = git.line({"rev-parse", "--path-format=absolute", "--git-path", "shallow"}).value_or("");
  const std::string hashes = is_file(file) ? read_text(file) : "";
  for (auto& commit : commits) commit.shallow = hashes.contains(commit.hash);
}

void read_changes(const Git& git, std::vector<Commit>& commits) {
  std::string pairs;
  std::vector<Parent*> parents;
  for (auto& commit : commits) {
    for (auto& parent : commit.parents) {
      pairs += fmt::format("{} {}\n", commit.hash, parent.hash);
      parents.push_back(&parent);
    }
  }
  if (parents.empty()) return;
  std::vector<std::string> command{"diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames"};
  if (!git.is_partial()) command.emplace_back("--numstat");
  parse_changes(git.require(std::move(command), pairs), parents);
}

Commit commit_from_header(const Json& header) {
  const auto text = [&](const char* key) {
    if (!header.contains(key) || !header[key].is_string()) throw Error("a commit needs the text \"{}\"", key);
    return header[key].get<std::string>();
  };
  const auto signed_by = [&](const char* email, const char* time) {
    if (!parse_timestamp(text(time))) throw Error("\"{}\" is not an ISO 8601 time", time);
    return signature_of(text(email), text(time));
  };
  return {.hash = text("commit"),
          .author = signed_by("authorEmail", "authorTime"),
          .committer = signed_by("committerEmail", "committerTime"),
          .parents = parents_of(text("parents"))};
}

FileChange change_from_numstat(std::string_view line) {
  const auto parts = split(line, "\t");
  if (parts.size() != 3) throw Error("expected a commit as JSON, or added, deleted and path between tabs");
  const auto path = parts[2];
  FileChange change{.path = std::string(path), .path_to = std::string(path)};
  read_line_counts(line, change);
  read_rename(change);
  return change;
}

}  // namespace

std::vector<std::string> recent_commits(const Git& git, const std::string& head, std::int64_t max_days) {
  const auto oldest = std::max<std::int64_t>(0, (now() / 1000) - (std::min<std::int64_t>(max_days, 100'000) * 86'400));
  const std::string listing =
      git.require({"rev-list", "--topo-order", "--reverse", fmt::format("--max-age={}", oldest), head, "--"});
  const auto lines = lines_of(listing);
  if (lines.empty()) return {head};
  return {lines.begin(), lines.end()};
}

std::vector<Commit> read_commits(const Git& git, std::span<const std::string> hashes) {
  if (hashes.empty()) return {};
  const std::string log = git.require(
      {"rev-list", "--no-walk=unsorted", "--stdin", "--format=%x00%H%x00%P%x00%ae%x00%aI%x00%ce%x00%cI%x00"},
      join(hashes, "\n") + "\n");
  const auto fields = nul_separated(log);
  std::vector<Commit> commits;
  for (std::size_t at = 1; at + 5 < fields.size(); at += 7) {
    commits.push_back({.hash = std::string(fields[at]),
                       .author = signature_of(fields[at + 2], fields[at + 3]),
                       .committer = signature_of(fields[at + 4], fields[at + 5]),
                       .parents = parents_of(fields[at + 1])});
  }
  mark_shallow_commits(git, commits);
  read_changes(git, commits);
  return commits;
}

std::vector<Commit> parse_git_log(std::string_view text) {
  std::vector<Commit> commits;
  std::size_t number = 0;
  for (const auto line : lines_of(text)) {
    ++number;
    if (trim(line).empty()) continue;
    about(fmt::format("line {}", number), [&] {
      if (trim(line).starts_with('{')) {
        commits.push_back(commit_from_header(parse_json(line)));
      } else if (commits.empty()) {
        throw Error("expected a commit as a JSON object");
      } else if (auto change = change_from_numstat(trim(line)); !commits.back().parents.empty()) {
        commits.back().parents.front().changes.push_back(std::move(change));
      }
    });
  }
  std::ranges::reverse(commits);
  return commits;
}

}  // namespace smart_tests
