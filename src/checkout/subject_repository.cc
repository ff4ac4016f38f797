#include "checkout/subject_repository.h"

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "evidence/file_kinds.h"

namespace smart_tests {

SubjectRepository::SubjectRepository(const std::string& directory) : git_(directory) {
  if (!git_.line({"rev-parse", "--git-dir"})) throw Error("{} is not a Git repository", directory);
}

bool SubjectRepository::read_source_of(SessionRecord& record) {
  Change& change = record.session.change;
  std::string hashes;
  for (const auto& hash : record.session.build.commits()) {
    if (hash.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos && !hash.empty()) hashes += hash + "\n";
  }
  if (!change.known || hashes.empty()) return false;
  std::vector<std::string> tests;
  for (const auto& report : record.reports) {
    for (const auto& result : report.cases) tests.push_back(result.path.file());
  }
  sort_unique(tests);
  std::erase_if(tests, is_test_by_name);

  const std::string question = hashes + join(change.paths, "\n") + join(tests, "\n");
  if (question != last_question_) {
    // A history may list a build's commits in any order. These come newest first.
    const auto found = git_.run({"rev-list", "--ignore-missing", "--no-walk=sorted", "--stdin"}, hashes);
    const auto commits = lines_of(found.output);
    if (found.exit_code != 0 || commits.empty()) return false;
    const auto base =
        git_.commit(change.base_commits.size() == 1 ? change.base_commits.front() : std::string(commits.back()) + "^");
    const SourceRange range{.git = git_, .base = base.value_or(""), .tip = std::string(commits.front())};
    reader_.add_relevance({.ranges = {range}, .tests = tests}, change);
    last_question_ = question;
    last_answer_ = change.relevance;
  }
  change.relevance = last_answer_;
  change.source_read = true;
  return true;
}

}  // namespace smart_tests
