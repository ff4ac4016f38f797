#include "base/sorted.h"
#include "base/text.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

struct Steps {
  bool failed = false;
  bool unfinished = false;
  std::optional<Micros> duration;
  ClippedText errors;

  // Adds a scenario, a step or a hook, with all that is inside it. behave counts in seconds, the others in nanoseconds.
  void add(const Json& part, double per_second) {
    for (const char* inner : {"before", "steps", "after"}) {
      for (const auto& each : list_in(part, inner)) add(each, per_second);
    }
    const Json& result = field(part, "result");
    const std::string status = lower(text_in(result, "status"));
    failed |= status == "failed" || status == "ambiguous" || status == "error";
    unfinished |= status != "passed" && (!status.empty() || part.contains("step_type"));
    if (const auto length = duration_in(result, "duration", per_second)) duration = duration.value_or(0) + *length;
    errors.append_line(text_in(result, "error_message"));
  }
};

void add_tags(const Json& tagged, std::vector<std::string>& tags) {
  for (const auto& tag : list_in(tagged, "tags"))
    tags.push_back(tag_name(tag.is_string() ? tag.get<std::string>() : text_in(tag, "name")));
}

std::string file_of(const Json& feature) {
  if (!feature.contains("uri")) return std::string(before_first(text_in(feature, "location"), ":"));
  std::string uri = text_in(feature, "uri");
  for (const std::string_view scheme : {"file://", "file:", "classpath:"}) {
    if (uri.starts_with(scheme)) return percent_decoded(uri.substr(scheme.size()));
  }
  return uri;
}

}  // namespace

void read_cucumber_json(const Json& report, const CaseSink& sink) {
  for (const auto& feature : report) {
    Steps steps;
    for (const auto& element : list_in(feature, "elements")) {
      steps.add(element, feature.contains("uri") ? 1e9 : 1);
      if (text_in(element, "type") == "background") {
        // behave repeats these steps in each scenario.
        if (!feature.contains("uri")) steps = {};
        continue;
      }
      CaseResult result{.duration = steps.duration, .errors = steps.errors.take()};
      if (steps.unfinished) result.status = Status::skipped;
      if (steps.failed) result.status = Status::failed;
      add_tags(feature, result.tags);
      add_tags(element, result.tags);
      sort_unique(result.tags);
      sink({.file = file_of(feature),
            .class_name = text_in(feature, "name"),
            .name = text_in(element, "name"),
            .result = std::move(result)});
      steps = {};
    }
  }
}

}  // namespace smart_tests
