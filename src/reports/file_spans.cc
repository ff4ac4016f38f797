#include "reports/file_spans.h"

#include <algorithm>
#include <cmath>

#include "reports/json_fields.h"

namespace smart_tests {
namespace {

// A longer wait is no file's own, but lies between runs whose reports have been merged.
constexpr Micros k_longest_wait = 60 * k_second;
// This is in the year 2286. It keeps sums of times from overflowing.
constexpr double k_latest_millisecond = 1e13;

// For each span, when its worker had ended the span before. It is empty for a worker's first span.
using FreeTimes = std::vector<std::optional<Micros>>;

FreeTimes free_times_of_named_workers(const std::vector<FileSpan>& spans) {
  FreeTimes times;
  std::map<std::optional<std::int64_t>, std::optional<Micros>> last_ends;
  for (const auto& span : spans) times.push_back(std::exchange(last_ends[span.worker], span.end));
  return times;
}

// There were as many workers as there were ever spans at once, and each span went to the one that was free first.
FreeTimes free_times_of_unnamed_workers(const std::vector<FileSpan>& spans) {
  std::vector<Micros> ends;
  std::ranges::transform(spans, std::back_inserter(ends), &FileSpan::end);
  std::ranges::sort(ends);
  std::size_t workers = 1;
  for (std::size_t n = 0; n < spans.size(); ++n) {
    while (n >= workers && ends[n - workers] > spans[n].start) ++workers;
  }
  FreeTimes times(spans.size());
  for (std::size_t n = workers; n < spans.size(); ++n) times[n] = ends[n - workers];
  return times;
}

Micros median_of(std::vector<Micros> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

}  // namespace

std::optional<Micros> timestamp_in(const Json& object, const char* key) {
  const Json& value = field(object, key);
  if (!value.is_number() || value <= 0 || value > k_latest_millisecond) return std::nullopt;
  return std::llround(value.get<double>() * 1000);
}

void FileSpans::add(FileSpan span) {
  if (!span.file.empty() && span.end >= span.start) spans_.push_back(std::move(span));
}

void FileSpans::add(const std::string& file, const Json& object) {
  const auto start = timestamp_in(object, "startTime");
  const auto end = timestamp_in(object, "endTime");
  if (!start || !end) return;
  FileSpan span{.file = file, .start = *start, .end = *end};
  if (const Json& worker = field(object, "workerIndex"); worker.is_number_integer()) span.worker = worker;
  add(std::move(span));
}

void FileSpans::add_case(const std::string& file, std::optional<Micros> duration) {
  time_in_cases_[file] += duration.value_or(0);
}

void FileSpans::report(const CaseSink& sink) {
  if (spans_.empty()) return;
  std::ranges::stable_sort(spans_, {}, [](const FileSpan& span) { return std::pair(span.start, span.end); });
  const FreeTimes free_times =
      spans_.front().worker ? free_times_of_named_workers(spans_) : free_times_of_unnamed_workers(spans_);
  std::vector<std::optional<Micros>> waits(spans_.size());
  std::vector<Micros> known;
  for (std::size_t n = 0; n < spans_.size(); ++n) {
    const auto free = free_times[n] ? free_times[n] : begin_;
    if (!free || spans_[n].start - *free > k_longest_wait) continue;
    waits[n] = known.emplace_back(std::max<Micros>(0, spans_[n].start - *free));
  }
  const Micros usual_wait = median_of(std::move(known));

  std::map<std::string, Micros> times;
  Micros busy = 0;
  std::optional<Micros> reached;
  for (std::size_t n = 0; n < spans_.size(); ++n) {
    const FileSpan& span = spans_[n];
    const Micros start = span.start - waits[n].value_or(usual_wait);
    times[span.file] += span.end - start;
    const bool follows_on = reached && span.start - *reached <= k_longest_wait;
    busy += std::max<Micros>(0, span.end - (follows_on ? *reached : start));
    reached = std::max(reached.value_or(span.end), span.end);
  }
  for (const auto& [file, time] : times) sink({.file = file, .load = std::max<Micros>(0, time - time_in_cases_[file])});
  if (busy > 0) sink({.busy = busy});
}

}  // namespace smart_tests
