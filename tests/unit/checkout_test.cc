#include <gtest/gtest.h>

#include <filesystem>

#include "checkout/change_base.h"
#include "checkout/default_branch.h"
#include "checkout/git_objects.h"
#include "checkout/source_cache.h"
#include "support.h"
#include "system/files.h"
#include "system/scratch_folder.h"

namespace smart_tests {
namespace {

using namespace std::string_view_literals;

class GitRepository : public testing::Test {
 protected:
  GitRepository() {
    std::filesystem::create_directories(git.directory());
    run({"init", "--quiet", "--initial-branch=topic"});
    commit();
  }

  void run(Names arguments) const {
    arguments.insert(arguments.begin(),
                     {"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"});
    static_cast<void>(git.require(std::move(arguments)));
  }

  void commit() const {
    run({"add", "--all"});
    run({"commit", "--quiet", "--allow-empty", "--message=Change"});
  }

  [[nodiscard]] std::string head() const { return git.commit("HEAD").value_or(""); }

  [[nodiscard]] std::string default_for(const std::string& current, const std::string& configured = "") const {
    Branches branches(git);
    return default_branch(configured, branches, current);
  }

  ScratchFolder scratch;
  Git git{scratch.new_path("repository")};
};

TEST_F(GitRepository, TheDefaultBranchIsTheFirstThatASourceNames) {
  EXPECT_EQ(default_for("topic"), "");
  run({"branch", "main/old"});
  run({"branch", "trunk"});
  run({"branch", "master"});
  EXPECT_EQ(default_for("topic"), "master");
  EXPECT_EQ(default_for("trunk"), "trunk");
  run({"update-ref", "refs/remotes/origin/develop", "HEAD"});
  run({"symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop"});
  EXPECT_EQ(default_for("trunk"), "develop");
  EXPECT_EQ(default_for("trunk", configured_default_branch({}, {.default_branch = "ci"})), "ci");
  EXPECT_EQ(default_for("trunk", configured_default_branch({.default_branch = "set"}, {.default_branch = "ci"})),
            "set");
}

TEST_F(GitRepository, MoreThanFiveCommitsSinceTheLastFullRunAreABatch) {
  const RangeRules rules{.use_case = "recurring", .full_run_commits = {head()}};
  for (std::size_t commits = 0; commits <= k_largest_single_change + 1; ++commits) {
    const ChangeBase base = change_base(git, head(), "topic", std::nullopt, rules);
    EXPECT_EQ(base.commit, rules.full_run_commits.front());
    EXPECT_EQ(base.batch, commits > k_largest_single_change) << commits;
    commit();
  }
}

TEST_F(GitRepository, ABlobThatIsMissingOrTooLargeIsReadAsEmpty) {
  write_file(git.directory() + "/a/small", "12");
  write_file(git.directory() + "/large", "12345");
  commit();
  const GitTree tree(git, "HEAD");
  Names texts(5, "unread");
  BlobBatch blobs;
  std::size_t n = 0;
  for (const auto object : {tree.blob_of("large"), "HEAD:none"sv, "HEAD:a"sv, "HEAD:a\nb"sv, tree.blob_of("a/small")})
    blobs.add(object, [&text = texts[n++]](std::string_view content) { text = content; });
  blobs.read(git, 4);
  EXPECT_EQ(texts, (Names{"", "", "", "", "12"}));
}

TEST(GitOutput, RenamesCountUnderBothNamesAndUntrackedFilesOnlyIfTheyAreSource) {
  const Change change = parse_status("R  new.py\0old.py\0?? notes.txt\0?? draft.py\0"sv, "lib");
  EXPECT_EQ(change.paths, (Names{"lib/draft.py", "lib/new.py", "lib/old.py"}));
  EXPECT_EQ(change.deleted, Names{"lib/old.py"});
  EXPECT_EQ(error_of([] { parse_name_status("R100\0old.py\0"sv, ""); }), "Git's output is cut short");
  EXPECT_EQ(unquoted_path(R"("caf\303\251\t\"")"), "café\t\"");
}

TEST(SourceCache, AFileThatIsCutShortIsDoneWithout) {
  ScratchFolder scratch;
  const std::string folder = scratch.new_path("cache");
  SourceCache written(folder);
  written.add(CachedKind::test_summary, "blob", "value");
  written.save();
  EXPECT_EQ(SourceCache(folder).find(CachedKind::source_summary, "blob"), std::nullopt);
  SourceCache whole(folder);
  EXPECT_EQ(whole.find(CachedKind::test_summary, "blob"), "value");

  const std::string file = files_below(folder).at(0);
  for (auto size = std::filesystem::file_size(file); size-- > 0;) {
    std::filesystem::resize_file(file, size);
    EXPECT_EQ(SourceCache(folder).find(CachedKind::test_summary, "blob"), std::nullopt) << size;
  }
}

TEST(SourceCache, WhatIsNoLongerAskedForIsDroppedAndTheRestIsKept) {
  ScratchFolder scratch;
  const std::string folder = scratch.new_path("cache");
  constexpr int k_each = 2000;
  const auto kept_of = [&](int session) {
    SourceCache cache(folder);
    int kept = 0;
    for (int n = 0; n < k_each; ++n)
      kept += cache.find(CachedKind::source_summary, fmt::format("{} {}", session, n)) ? 1 : 0;
    return kept;
  };
  for (int session = 0; session < 6; ++session) {
    SourceCache cache(folder);
    for (int n = 0; n < k_each; ++n) cache.add(CachedKind::source_summary, fmt::format("{} {}", session, n), "value");
    cache.save();
  }
  EXPECT_EQ(kept_of(5), k_each);
  EXPECT_GT(kept_of(4), k_each * 9 / 10);
  EXPECT_EQ(kept_of(0), 0);
}

}  // namespace
}  // namespace smart_tests
