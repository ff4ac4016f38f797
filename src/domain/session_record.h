#pragma once

// A session together with everything that was recorded in it. The verdict, learning, `export` and `import` all work on
// these records.

#include <functional>
#include <optional>
#include <vector>

#include "base/describe.h"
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
DESCRIBE_FIELDS(Attachment, name, text);

constexpr std::size_t k_largest_attachments = std::size_t{100} << 20;

// One record is one line of an export.
struct SessionRecord {
  Session session;  // Without a uid, the record stands for a build that has no session.
  std::vector<Subset> subsets;
  std::vector<Report> reports;
  std::vector<Commit> commits;
  std::vector<Attachment> attachments;
  std::vector<Alias> aliases;
  std::vector<Mark> marks;
  std::size_t depth = 0;  // The suite's granularity: how many components the path of a selectable test has.
};

// Gives the next record, or nothing at the end.
using RecordSource = std::function<std::optional<SessionRecord>()>;
using RecordSink = std::function<void(SessionRecord)>;

}  // namespace smart_tests
