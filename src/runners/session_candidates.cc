#include "runners/session_candidates.h"

namespace smart_tests {

SessionCandidates::SessionCandidates(std::vector<TestPath> handed, bool are_own, Loader load_all)
    : handed_(std::move(handed)), are_own_(are_own), load_all_(std::move(load_all)) {}

SessionCandidates::List& SessionCandidates::everything() {
  return all_ ? *all_ : all_.emplace(load_all_());
}

bool SessionCandidates::List::has_file(const TestPath& file) {
  if (index.contains(file)) return true;
  if (!file_index) {
    for (const auto& test : tests) {
      if (test.depth() > 1 && (files.empty() || files.back().text() != test.prefix(1)))
        files.push_back(test.ancestor(1));
    }
    file_index.emplace(files);
  }
  return file_index->contains(file);
}

}  // namespace smart_tests
