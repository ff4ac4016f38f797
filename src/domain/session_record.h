#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "domain/commit.h"
#include "domain/mark.h"
#include "domain/plan.h"
#include "domain/report.h"
#include "domain/session.h"

namespace smart_tests {

// A text log.
struct Attachment {
  std::string name;
  std::string text;
};

constexpr std::size_t k_largest_attachments = std::size_t{100} << 20;

// A session with all that happened in it: what the history is learned from, and one line of an export.
struct SessionRecord {
  Session session;  // Without a uid, the record stands for a build that has no session.
  std::vector<Subset> subsets;
  std::vector<Report> reports;
  std::vector<Commit> commits;
  std::vector<Attachment> attachments;
  std::vector<Alias> aliases;
  std::vector<Mark> marks;
  std::size_t depth = 0;  // The altitude at which its suite is selected.
};

// Gives the next record, or nothing at the end.
using RecordSource = std::function<std::optional<SessionRecord>()>;
using RecordSink = std::function<void(SessionRecord)>;

}  // namespace smart_tests
