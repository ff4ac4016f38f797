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

// The traces of one session, as they are stored and sent. domain/traces.h has what is in them.
struct PackedTraces {
  std::string content;    // Base64.
  std::size_t tests = 0;  // How many tests have a trace.
  double slowdown = 0;    // The time of the traced run over that of a plain one, or 0 if that is not known.
  // The store fills these in from the session's build.
  std::string build;
  std::string code;
  Instant time = 0;
};
DESCRIBE_FIELDS(PackedTraces, content, tests, slowdown, build, code, time);

// One record is one line of an export.
struct SessionRecord {
  Session session;  // Without a uid, the record stands for a build that has no session.
  std::vector<Subset> subsets;
  std::vector<Report> reports;
  std::vector<Commit> commits;
  std::vector<Attachment> attachments;
  std::vector<PackedTraces> traces;
  std::vector<Alias> aliases;
  std::vector<Mark> marks;
  std::vector<Calibration> calibrations;
  std::size_t depth = 0;  // The suite's granularity: how many components the path of a selectable test has.
};

// Gives the next record, or nothing at the end.
using RecordSource = std::function<std::optional<SessionRecord>()>;
using RecordSink = std::function<void(SessionRecord)>;

}  // namespace smart_tests
