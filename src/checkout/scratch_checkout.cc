#include "checkout/scratch_checkout.h"

#include <re2/re2.h>

#include <chrono>
#include <filesystem>
#include <thread>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/untracked_copies.h"
#include "domain/file_names.h"
#include "evidence/file_kinds.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

namespace fs = std::filesystem;

std::string as_ignore_pattern(std::string path) {
  static const RE2 k_special(R"([\\*?\[ ])", RE2::Latin1);
  RE2::GlobalReplace(&path, k_special, R"(\\\0)");
  return "/" + path;
}

}  // namespace

ScratchCheckout::ScratchCheckout(const Workspace& original, const std::string& folder)
    : original_(original), root_(fmt::format("{}/{}", fs::canonical(folder).string(), base_name(original.root))) {
  const Git source(original.root);
  const std::string answers = source.require({"rev-parse", "--show-object-format", "--path-format=absolute",
                                              "--git-path", "objects", "--git-path", "shallow"});
  const auto facts = lines_of(answers);
  fs::create_directories(root_);
  git({"init", "--quiet", "--template=", fmt::format("--object-format={}", facts.at(0))});
  git({"config", "gc.auto", "0"});
  write_file(root_ + "/.git/objects/info/alternates", fmt::format("{}\n", facts.at(1)));
  if (const std::string shallow(facts.at(2)); is_file(shallow)) fs::copy_file(shallow, root_ + "/.git/shallow");
  // The copies are made first, so that a build finds them older than any source.
  std::string ignored;
  for (auto& path : copy_untracked(original, root_)) ignored += as_ignore_pattern(std::move(path)) + "\n";
  write_file(root_ + "/.git/info/exclude", ignored);
}

ProcessResult ScratchCheckout::run(std::vector<std::string> arguments, std::string_view input,
                                   bool has_own_index) const {
  arguments.insert(arguments.begin(), {"git", "-C", root_, "--literal-pathspecs", "-c", "core.hooksPath=/dev/null",
                                       "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"});
  return run_process(std::move(arguments), input,
                     {"GIT_DIR", "GIT_WORK_TREE", "GIT_LFS_SKIP_SMUDGE=1", "LC_ALL=C", "GIT_AUTHOR_NAME=smart-tests",
                      "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=smart-tests",
                      "GIT_COMMITTER_EMAIL=", has_own_index ? "GIT_INDEX_FILE=.git/fault-index" : "GIT_INDEX_FILE"});
}

std::string ScratchCheckout::ask_git(std::vector<std::string> arguments, std::string_view input,
                                     bool has_own_index) const {
  const std::string action = arguments.front();
  auto result = run(std::move(arguments), input, has_own_index);
  if (result.exit_code != 0)
    throw Error("git {} failed in the scratch copy: {}", action, before_first(result.errors, "\n"));
  return std::move(result.output);
}

std::string ScratchCheckout::redirected(std::string_view text) const {
  return smart_tests::redirected(text, original_.root, root_);
}

std::vector<std::string> ScratchCheckout::python_roots() const {
  std::vector<std::string> roots;
  for (const auto& path : original_.tracked_files()) {
    if (!contains(std::array{"pyproject.toml", "setup.py"}, base_name(path)) || is_among_tests(path) ||
        is_for_people(path) || path.contains("examples/"))
      continue;
    const std::string folder = normal_path(fmt::format("{}/{}", root_, folder_of(path)));
    append(roots, {folder + "/src", folder});
  }
  sort_unique(roots);
  return roots;
}

std::string ScratchCheckout::diff(const std::string& from, const std::string& to,
                                  std::span<const std::string> paths) const {
  if (paths.empty()) return "";
  std::vector<std::string> arguments{"diff-tree", "-r", "--patch", "--binary", "--unified=2", from, to, "--"};
  arguments.insert(arguments.end(), paths.begin(), paths.end());
  return ask_git(std::move(arguments));
}

std::string ScratchCheckout::commit_own_index(const std::string& base, const std::string& message) const {
  const std::string tree(trim(ask_git({"write-tree"}, {}, true)));
  return std::string(trim(ask_git({"commit-tree", "--no-gpg-sign", "-p", base, "-m", message, tree})));
}

std::optional<std::string> ScratchCheckout::commit_patch(const std::string& base, std::string_view patch,
                                                         const std::string& message) const {
  git({"read-tree", base}, {}, true);
  if (run({"apply", "--cached", "--whitespace=nowarn"}, patch, true).exit_code != 0) return std::nullopt;
  return commit_own_index(base, message);
}

std::string ScratchCheckout::commit_text(const std::string& base, std::span<const std::string> paths,
                                         std::string_view text, const std::string& message) const {
  git({"read-tree", base}, {}, true);
  const std::string blob(trim(ask_git({"hash-object", "-w", "--stdin"}, text)));
  std::string entries;
  for (const auto& path : paths) {
    std::error_code absent;
    const bool is_program =
        (fs::status(original_.absolute(path), absent).permissions() & fs::perms::owner_exec) != fs::perms::none;
    entries += fmt::format("{} {}\t{}{}", is_program ? "100755" : "100644", blob, path, '\0');
  }
  git({"update-index", "-z", "--index-info"}, entries, true);
  return commit_own_index(base, message);
}

void ScratchCheckout::check_out(const std::string& commit) const {
  // A rehearsal that was ended may have left this behind.
  fs::remove(root_ + "/.git/index.lock");
  // Python takes its bytecode to be fresh if the source has the same size and the same whole second. The margin is for
  // the file system's clock, which lags.
  constexpr Instant k_margin = 20;
  const Instant next_second = ((modified_at(root_ + "/.git/HEAD") / 1000) + 1) * 1000;
  std::this_thread::sleep_for(std::chrono::milliseconds(std::min<Instant>(1000, next_second - now()) + k_margin));
  git({"checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", commit});
  git({"clean", "--quiet", "-ffd"});
  fs::last_write_time(root_ + "/.git/HEAD", fs::file_time_type::clock::now());
}

}  // namespace smart_tests
