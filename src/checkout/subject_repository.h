#pragma once

#include <string>

#include "checkout/git.h"
#include "checkout/summary_cache.h"
#include "domain/session_record.h"

namespace smart_tests {

// The repository that a history was recorded in, read at each session's commit. It may be bare.
class SubjectRepository {
 public:
  // Throws Error if it is no repository.
  explicit SubjectRepository(const std::string& directory);

  // Adds the relevance to the session's change. False if the change is unknown, or its commits are not there.
  bool read_source_of(SessionRecord& record);

 private:
  Git git_;
  SummaryCache cache_;
  std::string last_question_;
  std::vector<Relevance> last_answer_;
};

}  // namespace smart_tests
