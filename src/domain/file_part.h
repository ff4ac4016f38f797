#pragma once

// A test file that is too long for one worker is cut into parts by the names of its cases. Part 0 takes every case that
// no other part names, so a case that was never seen before still runs exactly once.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/describe.h"
#include "base/time.h"
#include "domain/test_path.h"

namespace smart_tests {

struct TimedCase {
  std::string name;
  Micros time = 0;

  bool operator==(const TimedCase&) const = default;
};
DESCRIBE_FIELDS(TimedCase, name, time);

// A file that may have to be cut, with the cases that it had when it last ran.
struct SlowFile {
  std::string file;
  std::vector<TimedCase> cases;

  bool operator==(const SlowFile&) const = default;
};
DESCRIBE_FIELDS(SlowFile, file, cases);

// What one call of a runner takes of a file. That is one part, or several.
struct FilePart {
  std::string file;
  std::string cut;  // A digest. Only parts of the same cut add up to the file.
  std::uint32_t count = 0;
  std::vector<std::uint32_t> numbers;  // Sorted.
  Micros time = 0;                     // What it is expected to take.
  std::vector<std::string> names;      // Sorted. The cases to run or, with part 0, the cases to leave out.

  [[nodiscard]] bool has_the_rest() const { return !numbers.empty() && numbers.front() == 0; }
  [[nodiscard]] bool takes(const TestPath& result) const;
};
DESCRIBE_FIELDS(FilePart, file, cut, count, numbers, time, names);

struct CutPiece {
  std::vector<std::string> names;
  Micros time = 0;  // With the time to load the file.
};
DESCRIBE_FIELDS(CutPiece, names, time);

struct FileCut {
  std::string file;
  std::vector<CutPiece> pieces;

  [[nodiscard]] FilePart part(std::vector<std::uint32_t> numbers) const;
};
DESCRIBE_FIELDS(FileCut, file, pieces);

// The name by which a runner filters a case: those of its suites and its own, with spaces between them.
std::string full_name_of(const TestPath& result);

// Whether these parts of one file add up to all of it.
bool are_whole(std::span<const FilePart> parts);

}  // namespace smart_tests
