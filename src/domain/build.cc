#include "domain/build.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/change.h"

namespace smart_tests {

std::vector<std::string> Build::commits() const {
  std::vector<std::string> hashes;
  hashes.reserve(repositories.size());
  for (const auto& repository : repositories) hashes.push_back(repository.commit);
  return hashes;
}

std::string Build::seed() const {
  auto hashes = commits();
  sort_unique(hashes);
  return hashes.empty() ? name + token : lower(join(hashes, " "));
}

std::string Build::content() const {
  std::vector<std::string> hashes;
  hashes.reserve(repositories.size());
  for (const auto& repository : repositories)
    hashes.push_back(repository.tree.empty() ? repository.commit : repository.tree);
  sort_unique(hashes);
  return hashes.empty() ? seed() : lower(join(hashes, " "));
}

std::string Build::code() const {
  return digest_of({content(), edits_digest});
}

std::string Build::identity() const {
  return digest_of({name, branch, code(), base_branch()});
}

std::string Build::line() const {
  const bool looks_like_base =
      pull_request && (branch == pull_request->base_branch || contains(k_usual_default_branches, branch));
  return looks_like_base ? "pull request from " + branch : branch;
}

void check_build_name(std::string_view name) {
  if (trim(name).empty()) throw Error("a build name cannot be empty");
  if (name.contains('/') || lower(name).contains("%2f") || name.contains("%25") || printable(name) != name) {
    throw Error("'{}' cannot name a build: it may not hold '/', '%2F', '%25' or control characters", name);
  }
}

}  // namespace smart_tests
