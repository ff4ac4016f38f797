#include "checkout/git.h"

#include <map>

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

ProcessResult Git::run(std::vector<std::string> arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), {"git", "-C", directory_, "-c", "protocol.allow=never"});
  // Inside a Git hook, the unset variables would point every call at the hook's repository.
  return run_process(std::move(arguments), input,
                     {"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_DIR",
                      "GIT_WORK_TREE", "GIT_INDEX_FILE"});
}

std::string Git::require(std::vector<std::string> arguments, std::string_view input) const {
  const std::string action = arguments.front();
  auto result = run(std::move(arguments), input);
  if (result.exit_code != 0)
    throw Error("{}: git {} failed: {}", directory_, action, before_first(result.errors, "\n"));
  return std::move(result.output);
}

std::optional<std::string> Git::line(std::vector<std::string> arguments) const {
  const auto result = run(std::move(arguments));
  const auto first = before_first(result.output, "\n");
  if (result.exit_code != 0 || first.empty()) return std::nullopt;
  return std::string(first);
}

std::optional<std::string> Git::commit(std::string_view revision) const {
  return line({"rev-parse", "--verify", "--quiet", "--end-of-options", fmt::format("{}^{{commit}}", revision)});
}

std::optional<std::string> Git::tree_of(const std::string& commit) const {
  return line({"rev-parse", "--verify", "--quiet", commit + "^{tree}"});
}

bool Git::is_shallow() const {
  return line({"rev-parse", "--is-shallow-repository"}) == "true";
}

bool Git::is_partial() const {
  // Nearly every step of a command asks this, and a clone stays what it is.
  thread_local std::map<std::string, bool> known;
  const auto [answer, is_new] = known.try_emplace(directory_);
  if (is_new)
    answer->second =
        line({"config", "--get-regexp", R"(^(remote\..*\.promisor|extensions\.partialclone)$)"}).has_value();
  return answer->second;
}

}  // namespace smart_tests
