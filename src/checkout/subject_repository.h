#pragma once

// Lets `evaluate --source` rank past sessions with their source: it reads the repository that a history was recorded
// in, at each session's commit. The repository may be bare.

#include <string>

#include "checkout/git.h"
#include "checkout/source_reader.h"
#include "domain/session_record.h"

namespace smart_tests {

class SubjectRepository {
 public:
  // Throws Error if the directory is not a Git repository.
  explicit SubjectRepository(const std::string& directory);

  // Adds the relevance to the session's change. Returns false if the change is unknown, or its commits are not there.
  bool read_source_of(SessionRecord& record);

 private:
  Git git_;
  SourceReader reader_;
  // The shards of a build follow each other in a history, and have the same answer.
  std::string last_question_;
  std::vector<Relevance> last_answer_;
};

}  // namespace smart_tests
