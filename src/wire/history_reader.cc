#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/json.h"
#include "wire/history_file.h"
#include "wire/record_json.h"

namespace smart_tests {
namespace {

Build plain_build(const Json& line) {
  Build build{.name = text_at(line, "build"), .branch = text_at(line, "branch")};
  if (build.name.empty()) throw Error("\"build\" is missing");
  for (const auto& commit : list_at(line, "commits"))
    build.repositories.push_back({.name = ".", .commit = text_of(commit, "commits")});
  const Json& time = optional_at(line, "time");
  if (time.is_null()) return build;
  constexpr double k_year_2200 = 7.26e9;
  if (!time.is_number() || time < 0 || time > k_year_2200)
    throw Error("\"time\" is {:.80}, not Unix seconds or null", json_text(time));
  build.time = std::llround(time.get<double>() * 1000);
  return build;
}

Change plain_change(const Json& line) {
  Change change{.known = !optional_at(line, "changed").is_null()};
  for (const auto& path : list_at(line, "changed")) change.paths.push_back(normal_path(text_of(path, "changed")));
  sort_unique(change.paths);
  change.description =
      change.known ? counted(change.paths.size(), "file") : "unknown, because the imported history does not say";
  const std::string branch = text_at(line, "branch");
  change.batch = (branch.empty() || contains(k_usual_default_branches, branch)) &&
                 list_at(line, "commits").size() > k_largest_single_change;
  return change;
}

SessionRecord plain_record(const Json& line, HistoryReader::Spellings& spellings) {
  if (!line.contains("tests")) throw Error("\"tests\" is missing");
  SessionRecord record{.session = {.flavors = flavors_from_label(text_at(line, "flavor")),
                                   .whole_suite = true,
                                   .change = plain_change(line),
                                   .build = plain_build(line)}};
  Report& report = record.reports.emplace_back();
  std::vector<TestPath> passed;
  for (const auto& entry : list_at(line, "tests")) {
    const CaseResult& result = report.cases.emplace_back(result_of(entry, history_path));
    if (result.status == Status::passed) passed.push_back(result.path);
    record.depth = std::max(record.depth, result.path.depth());
    std::string name = text_of(entry[0], "tests");
    const auto [first, last] = spellings.equal_range(result.path);
    if (std::none_of(first, last, [&](const auto& known) { return known.second == name; }))
      spellings.emplace_hint(last, result.path, std::move(name));
  }
  // In this format a name that repeats was retried.
  sort_unique(passed);
  for (auto& result : report.cases) {
    if (result.status == Status::failed && sorted_contains(passed, result.path)) result.status = Status::retried;
  }
  report.digest = content_digest(report);
  return record;
}

SessionRecord exported_record(const Json& json, std::map<std::string, std::shared_ptr<const Plan>>& plans) {
  if (optional_at(json, "format") != k_export_format)
    throw Error("written by a newer version of smart-tests: upgrade to read it");
  SessionRecord record{
      .depth = static_cast<std::size_t>(std::max<std::int64_t>(0, parse_integer(text_at(json, "depth")).value_or(0)))};
  if (json.contains("session")) record.session = from_json_value<Session>(json["session"]);
  if (json.contains("build")) record.session.build = from_json_value<Build>(json["build"]);
  for (const auto& commit : list_at(json, "commits")) record.commits.push_back(from_json_value<Commit>(commit));
  for (const auto& report : list_at(json, "reports")) record.reports.push_back(report_from(report));
  for (const auto& entry : list_at(json, "attachments"))
    record.attachments.push_back({.name = text_at(entry, "name"), .text = text_at(entry, "text")});
  for (const auto& entry : list_at(json, "plans")) {
    plans[text_at(entry, "uid")] = plan_from(entry);
  }
  for (const auto& entry : list_at(json, "subsets")) {
    const auto plan = plans[text_at(entry, "plan")];
    if (!plan) throw Error("a subset's plan is on an earlier line of its build, which is missing");
    record.subsets.push_back(subset_from(entry, plan));
  }
  for (const auto& traces : list_at(json, "traces")) record.traces.push_back(from_json_value<PackedTraces>(traces));
  for (const auto& mark : list_at(json, "marks")) record.marks.push_back(from_json_value<Mark>(mark));
  for (const auto& each : list_at(json, "calibrations"))
    record.calibrations.push_back(from_json_value<Calibration>(each));
  for (const auto& alias : list_at(json, "aliases")) record.aliases.push_back(from_json_value<Alias>(alias));
  return record;
}

// Whether the name starts with `type=`, or with the `&key=` of a component that has no type and name.
bool looks_like_path_string(std::string_view name) {
  const auto type = before_first(name.substr(name.starts_with('&') ? 1 : 0), "=");
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  return name.contains('=') && !type.empty() && std::ranges::all_of(type, in_word);
}

std::string normal_file(const std::string& name) {
  std::string file = normal_path(name);
  return file.empty() ? name : file;
}

}  // namespace

TestPath history_path(const std::string& name) {
  if (!looks_like_path_string(name)) return TestPath::of_file(normal_file(name));
  try {
    const TestPath path = TestPath::parse(name);
    return path.moved_to(normal_file(path.file()));
  } catch (const Error&) {
    return TestPath::of_file(name);
  }
}

std::string history_name(const TestPath& test) {
  std::string file = test.file();
  return TestPath::of_file(file) == test && !looks_like_path_string(file) ? file : test.text();
}

HistoryReader::HistoryReader(const std::string& path, std::optional<std::string> suite)
    : path_(path), suite_(std::move(suite)), lines_(path) {}

// The order of the file is the order of the history, whatever its times say.
void HistoryReader::place_plain(SessionRecord& record) {
  if (!suite_) throw Error("only an export says which test suite it is of: pass --test-suite");
  Session& session = record.session;
  Build& build = session.build;
  const bool same_build = build.name == previous_.build.name;
  build.position =
      same_build ? previous_.build.position : std::max(build.time.value_or(0), previous_.build.position + 1);
  session.started_at = same_build ? previous_.started_at + 1 : build.position;
  session.suite = *suite_;
  const std::string content =
      digest_of({session.suite, build.identity(), flavor_label(session.flavors), record.reports.front().digest});
  session.uid = digest_of({content, std::to_string(times_seen_[content]++)});
}

SessionRecord HistoryReader::parse_line(std::string_view line) {
  const Json json = parse_json(line);
  if (!json.is_object()) throw Error("a line must be a JSON object");
  spellings_.clear();
  const bool exported = json.contains(k_export_key);
  const std::string build = text_at(json, "build");
  if (std::exchange(previous_build_, build) != build) plans_.clear();
  SessionRecord record = exported ? exported_record(json[k_export_key], plans_) : plain_record(json, spellings_);
  if (!exported) place_plain(record);
  previous_ = {.started_at = record.session.started_at, .build = record.session.build};
  return record;
}

std::optional<SessionRecord> HistoryReader::next() {
  for (std::string line; lines_.next(line);) {
    ++line_number_;
    if (!trim(line).empty()) return about(fmt::format("{}:{}", path_, line_number_), [&] { return parse_line(line); });
  }
  return std::nullopt;
}

}  // namespace smart_tests
