#include "verdict/shared_work.h"

#include <algorithm>
#include <map>
#include <set>

namespace smart_tests {
namespace {

using PartsByFile = std::map<TestPath, std::vector<FilePart>>;

// A report that has results of the file, and names no part of it, has run it whole.
void add_parts(const Report& report, PartsByFile& reported) {
  std::set<std::string_view> files;
  for (const auto& result : report.cases) {
    if (result.cause != Cause::stop) files.insert(result.path.prefix(1));
  }
  for (auto& [file, parts] : reported) {
    if (!files.contains(file.text())) continue;
    const auto own = std::ranges::find(report.origin.parts, file.file(), &FilePart::file);
    parts.push_back(own != report.origin.parts.end() ? *own : FilePart{.count = 1, .numbers = {0}});
  }
}

}  // namespace

std::string_view queue_of(const SessionRecord& record) {
  const auto joined = std::ranges::find_if_not(record.subsets, &std::string::empty, &Subset::queue);
  return joined == record.subsets.end() ? std::string_view() : joined->queue;
}

std::vector<TestPath> files_lacking_parts(const Sessions& sessions) {
  // The legs of a matrix have queues of their own, and cannot make up for each other.
  std::map<std::string_view, PartsByFile> by_queue;
  for (const SessionRecord* record : sessions) {
    for (const auto& report : record->reports) {
      for (const auto& part : report.origin.parts) by_queue[queue_of(*record)][TestPath::of_file(part.file)];
    }
  }
  for (const SessionRecord* record : sessions) {
    const auto reported = by_queue.find(queue_of(*record));
    if (reported == by_queue.end()) continue;
    for (const auto& report : record->reports) add_parts(report, reported->second);
  }
  std::vector<TestPath> lacking;
  for (const auto& [queue, reported] : by_queue) {
    for (const auto& [file, parts] : reported) {
      if (!are_whole(parts)) lacking.push_back(file);
    }
  }
  return lacking;
}

}  // namespace smart_tests
