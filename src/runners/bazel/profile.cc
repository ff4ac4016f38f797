#include <re2/re2.h>

#include <set>

#include "base/error.h"
#include "base/glob.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// The first component is built directly, because the root package has an empty name and must still be in the path.
TestPath target_path(std::string_view package, std::string_view target) {
  return TestPath::from_components({{{"type", "package"}, {"name", std::string(package)}}}).add("target", target);
}

TestPath parse_label(std::string_view label) {
  while (label.starts_with("@@") || label.starts_with("@//")) label.remove_prefix(1);
  if (label.starts_with("//")) label.remove_prefix(2);
  const auto package = before_first(label, ":");
  return target_path(package, label.contains(':') ? label.substr(package.size() + 1) : base_name(package));
}

Listing list(SubsetContext& context) {
  Listing listing;
  for_each_piped_line(context, [&](std::string_view line) {
    if (line.starts_with("//") || (line.starts_with('@') && line.contains("//")))
      listing.candidates.push_back(parse_label(before_first(line, " (")));
  });
  return listing;
}

// Finds the target from the path of its report. A target's name may hold slashes, so the candidates, or else the BUILD
// files, tell where the package ends.
TestPath target_of(const std::string& report, const RecordContext& context) {
  static const RE2 k_layout(
      R"((.*?)(?:bazel-)?testlogs/(?:external/([^/]+)/)?(.+?)(?:/(?:shard|run)_\d+_of_\w+)?(?:/test_attempts)?/[^/]+)");
  std::string workspace;
  std::string repository;
  std::string name;
  if (!RE2::FullMatch(normal_path(report), k_layout, &workspace, &repository, &name)) return {};
  const auto cut_at = [&](std::string_view package) {
    return target_path((repository.empty() ? "" : "@" + repository + "//") + std::string(package),
                       name.substr(package.empty() ? 0 : package.size() + 1));
  };
  for (auto package = folder_of(name);; package = folder_of(package)) {
    const std::string build = fmt::format("{}./{}/BUILD", workspace, package);
    if (context.candidates.contains(cut_at(package)) ||
        (repository.empty() && !package.empty() && (is_file(build) || is_file(build + ".bazel"))))
      return cut_at(package);
    if (package.empty()) return cut_at(folder_of(name));
  }
}

std::set<TestPath> tested_targets(const std::vector<std::string>& event_files) {
  std::set<TestPath> targets;
  for (const auto& file : event_files) {
    for_each_line(read_text(file), file, [&](std::string_view line) {
      if (line.contains("\"testResult\""))
        targets.insert(parse_label(text_in(field(field(parse_json(line), "id"), "testResult"), "label")));
    });
  }
  return targets;
}

// Bazel does not write the log of a cached result again. So if this build asked for a target, its report counts as
// current however old it is.
std::vector<ReportFile> find_reports(const std::string& folder, RecordContext& context) {
  const std::string logs = folder.contains("testlogs") ? folder : folder + "/bazel-testlogs";
  if (!is_directory(logs)) throw Error("{} is missing: name the workspace in which `bazel test` ran", logs);
  const auto events = context.arguments.all("--build-event-json");
  const auto asked = events.empty() ? std::set(context.candidates.handed().begin(), context.candidates.handed().end())
                                    : tested_targets(events);
  std::vector<ReportFile> reports;
  for (const auto& file : files_below(logs)) {
    if (!file.ends_with("/test.xml") && !glob_matches("**/test_attempts/*.xml", file)) continue;
    const bool current = asked.contains(target_of(file, context));
    if (current || events.empty()) reports.push_back({.path = file, .current = current});
  }
  return reports;
}

void identify(ReportedCase& reported, RecordContext& context) {
  CaseResult& result = reported.result;
  result.path = target_of(context.report, context).add("class", reported.class_name).add("testcase", reported.name);
  const std::string log = context.report.substr(0, context.report.rfind('.')) + ".log";
  if (result.status == Status::failed && result.output.empty() && is_file(log)) result.output = clipped_file(log);
}

}  // namespace

Profile bazel_profile() {
  return {.name = "bazel",
          .help = "Targets, from `bazel query 'tests(//...)'`; `record tests` takes the workspace",
          .depth = 2,
          .record_options = {{"--build-event-json", "FILE",
                              "Record only the targets in this --build_event_json_file; repeatable"}},
          .list = list,
          .parse = [](std::string_view label, SubsetContext& /*context*/) { return parse_label(label); },
          .can_select = [](const TestPath& test) { return test.depth() == 2 && !test.name_of("target").empty(); },
          .format =
              [](Tests tests, Use /*use*/, SubsetContext& /*context*/) {
                return one_per_line(tests, [](const TestPath& test) {
                  const std::string package = test.name_of("package");
                  return fmt::format("{}{}:{}", package.starts_with('@') ? "" : "//", package, test.name_of("target"));
                });
              },
          .identify = identify,
          .find_reports = find_reports};
}

}  // namespace smart_tests
