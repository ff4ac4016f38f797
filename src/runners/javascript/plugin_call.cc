#include "runners/javascript/plugin_call.h"

#include "base/text.h"
#include "domain/test_patterns.h"
#include "reports/json_fields.h"
#include "runners/javascript/script_hooks.h"
#include "runners/listing.h"
#include "runners/plugins.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Returns a text that is in the name, as `suites::title`, of each case that this quarantine covers in its file.
std::string text_in_covered_names(const std::string& pattern) {
  if (is_test_path(pattern)) {
    Words names;
    for (auto& component : TestPath::parse(pattern).components()) {
      if (component["type"] != "file") names.push_back(component["name"]);
    }
    return join(names, "::");
  }
  const auto end_of_file = pattern.find("::");
  const std::string name = end_of_file == std::string::npos ? "" : pattern.substr(end_of_file + 2);
  return name.substr(0, name.find_first_of("*?[\\"));
}

// It may take in more cases than the quarantine covers. A run then stops later, and its verdict is still right.
Json quarantined_cases(const Job& job, Tests tests) {
  const Words& names = job.quarantine.names();
  const TestPatterns patterns(names);
  Json cases = Json::object();
  for (const auto& test : tests) {
    Words texts;
    for (const std::size_t n : patterns.touching(test)) texts.push_back(text_in_covered_names(names[n]));
    if (job.quarantine.covers(test)) texts = {""};
    if (!texts.empty()) cases[job.absolute_file(test)] = texts;
  }
  return cases;
}

Words files_of(const Job& job, Tests tests) {
  Words files;
  for (const auto& test : tests) files.push_back(job.absolute_file(test));
  return files;
}

}  // namespace

// Runners neither transform the files in a node_modules folder nor count them in coverage.
std::string plugin_path(const Call& call, std::string_view name) {
  return fmt::format("{}/node_modules/{}", call.folder, name);
}

Call call_with_plugins(const std::string& folder, std::initializer_list<const char*> names) {
  Call call{.reports = {folder + "/results.jsonl"}, .folder = folder};
  write_file(plugin_path(call, "plugin_call.cjs"), plugins().at("plugin_call.cjs"));
  for (const char* name : names) write_file(plugin_path(call, name), plugins().at(name));
  return call;
}

void add_tracer(const Job& job, const Call& call, std::initializer_list<const char*> names) {
  if (job.trace_root.empty()) return;
  for (const char* name : {"trace_lines.cjs", "trace_probes.cjs", "trace_recorder.cjs", "trace_writer.cjs"})
    write_file(plugin_path(call, name), plugins().at(name));
  for (const char* name : names) write_file(plugin_path(call, name), plugins().at(name));
}

Json start_for_listing(Job& job, Call call) {
  mark_waiting_call(job, call);
  const auto text = job.start_and_list(call);
  if (!text) throw Error("{} has ended before it listed them", call.command.front());
  Json listing = parse_json(*text);
  if (const std::string problem = text_in(listing, "unsupported"); !problem.empty()) {
    job.waiting.reset();
    throw UnsupportedCommand("{}", problem);
  }
  return listing;
}

Listing candidates_in(const Json& listing, Job& job) {
  Listing listed;
  for (const auto& file : texts_in(listing, "files")) listed.candidates.push_back(file_candidate(file, job.names));
  return listed;
}

Json task_for(const Job& job, const TestsToRun& tests_to_run) {
  Json parts = Json::object();
  for (const auto& part : job.parts)
    parts[job.absolute_file(TestPath::of_file(part.file))] = {{"names", part.names}, {"isRest", part.has_the_rest()}};
  return {{"parts", parts},
          {"unwanted", files_of(job, tests_to_run.others)},
          {"order", files_of(job, tests_to_run.order)},
          {"failsFast", job.fails_fast},
          {"quarantined", quarantined_cases(job, tests_to_run.tests)},
          {"traceRoot", job.trace_root}};
}

}  // namespace smart_tests
