#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/context.h"
#include "cli/report_files.h"
#include "cli/table.h"
#include "cli/values.h"
#include "domain/altitude.h"
#include "domain/json.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

struct Tally {
  CaseCounts counts;
  std::size_t reports = 0;
  bool timed = false;
  std::size_t unmatched = 0;
  std::string unmatched_example;
  std::vector<std::string> errors;
  std::vector<std::string> stale;
};

std::string parse_group(const std::string& name) {
  static const RE2 k_name("[a-zA-Z0-9][a-zA-Z0-9_-]*");
  static const RE2 k_reserved("(?i)(no)?groups?");
  if (!RE2::FullMatch(name, k_name)) throw Error("'{}' must be letters, digits, '-' and '_'", name);
  if (RE2::FullMatch(name, k_reserved)) throw Error("'{}' is reserved", name);
  return name;
}

std::pair<SessionName, Session> target_session(Context& context) {
  const Arguments& arguments = context.arguments();
  const auto subset = arguments.parsed("--subset-id", parse_subset_id);
  if (!subset) {
    const SessionName name = session_of(arguments);
    return {name, context.find_session(name)};
  }
  Session session = context.service().find_subset(*subset).session;
  if (arguments.has("--session") && session_of(arguments).id != session.id)
    throw Error("--subset-id: subset {} is of another session than --session", *subset);
  return {{.build = session.build.name, .id = session.id}, session};
}

// A report that is older than its build is left over from other code.
bool is_stale(const std::string& file, const Build& build) {
  return build.time && !build.nameless() && is_file(file) && changed_at(file) < *build.time;
}

std::vector<std::string> files_of(std::span<const TestPath> tests) {
  std::vector<std::string> files;
  for (const auto& test : tests) {
    if (auto file = test.file(); !file.empty()) files.push_back(std::move(file));
  }
  return files;
}

std::vector<Report> load_reports(Context& context, const Profile& profile, const Session& session,
                                 const Service::Candidates& candidates, Tally& tally) {
  const Arguments& arguments = context.arguments();
  const std::string group = arguments.parsed("--group", parse_group).value_or("");
  const auto base = arguments.value("--base");
  if (base && !is_directory(*base)) throw Error("--base: {} is not a folder", *base);
  Spelling spelling(context.workspace(), base, false);
  FileFinder files(spelling.folder(),
                   {[&] { return files_of(candidates.handed); }, [&] { return files_of(candidates.paths); },
                    [&] { return context.workspace().files(); }});
  RecordContext record_context{.spelling = spelling, .files = files, .candidates = candidates.paths};
  ReadOptions options;
  if (arguments.has("--file-path-attribute")) options.file_attributes = arguments.all("--file-path-attribute");

  std::vector<Report> reports;
  for (const auto& file : report_files(arguments.positionals)) {
    if (is_stale(file, session.build) && !arguments.has("--allow-test-before-build")) {
      warn(
          fmt::format("{} is skipped: it was written before build {} was recorded (--allow-test-before-build takes it)",
                      file, session.build.name));
      tally.stale.push_back(file);
    } else {
      reports.emplace_back(load_report(file, profile, options, record_context)).group = group;
    }
  }
  return reports;
}

void count(const Report& report, const Profile& profile, const Service::Candidates& candidates, Tally& tally) {
  if (!report.error.empty()) {
    tally.errors.push_back(report.error);
    return;
  }
  ++tally.reports;
  tally.counts.add(report);
  for (const auto& result : report.cases) {
    tally.timed |= result.duration.has_value();
    if (result.status == Status::retried) continue;
    // pytest lists no case of a file that it skips whole.
    if (result.status == Status::skipped && result.path.depth() < profile.depth) continue;
    const bool matched =
        candidates.own
            ? candidate_of(candidates.paths, result.path) != nullptr
            : profile.can_select(TestPath::from_canonical(result.path.prefix(std::max<std::size_t>(1, profile.depth))));
    if (!matched && tally.unmatched++ == 0) tally.unmatched_example = result.path.display();
  }
}

void report_outcome(const Tally& tally, const Session& session, std::string_view verb) {
  const CaseCounts& counts = tally.counts;
  say(fmt::format("{} {} from {} for suite {}: {} passed{}, {} failed, {} skipped", verb, counted(counts.cases, "case"),
                  counted(tally.reports, "report"), session.suite, counts.passed,
                  counts.flaky > 0 ? fmt::format(" ({} flaky)", counts.flaky) : "", counts.failed, counts.skipped));
  print(markdown_table({{"Files found", "Tests found", "Tests passed", "Tests failed", "Total duration (min)"},
                        {std::to_string(tally.reports), std::to_string(counts.cases), std::to_string(counts.passed),
                         std::to_string(counts.failed), fmt::format("{:.2f}", seconds_of(counts.duration) / 60)}}));
  if (counts.cases == 0) warn("no test results were found");
  if (counts.cases > counts.skipped && !tally.timed)
    warn("the reports give no durations, so all tests count as equally long");
  if (tally.unmatched > 0) {
    warn(fmt::format("{} of {} match no candidate, and teach selection nothing; the first is {}", tally.unmatched,
                     counted(counts.cases, "result"), tally.unmatched_example));
  }
}

void write_summary(const std::string& path, const Tally& tally) {
  const CaseCounts& counts = tally.counts;
  const Json summary{{"cases", counts.cases},        {"passed", counts.passed},
                     {"failed", counts.failed},      {"skipped", counts.skipped},
                     {"flaky", counts.flaky},        {"seconds", seconds_of(counts.duration)},
                     {"reports", tally.reports},     {"unmatched", tally.unmatched},
                     {"stale_reports", tally.stale}, {"errors", tally.errors}};
  write_file(path, json_text(summary, 2) + "\n");
}

void print_paths(const Upload& upload) {
  std::string lines;
  for (const auto& report : upload.reports) {
    for (const auto& result : report.cases) lines.append(replace_all(result.path.text(), "\n", "%0A")).append("\n");
  }
  print(lines);
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const Profile& profile = profile_named(arguments.command.back());
  if (arguments.positionals.empty()) throw Error("name at least one report file, folder or glob");
  const auto [name, session] = target_session(context);
  const auto candidates = name.id == 0 ? Service::Candidates() : context.service().candidates_of(name);
  Tally tally;
  const Upload upload{
      .session = name,
      .runner = profile.name,
      .depth = profile.depth,
      .events_per_request = static_cast<std::size_t>(arguments.parsed("--post-chunk", parse_positive).value_or(1000)),
      .reports = load_reports(context, profile, session, candidates, tally)};
  for (const auto& report : upload.reports) count(report, profile, candidates, tally);

  if (arguments.has("--report-paths")) {
    print_paths(upload);
  } else {
    context.audit([&] { return event_requests(upload, now()); });
    const auto receipt = context.dry_run() ? UploadReceipt() : context.service().record_tests(upload);
    report_outcome(tally, session, context.dry_run() ? "Would record" : "Recorded");
    for (const auto& repeated : receipt.repeated_reports)
      say(fmt::format("{} was in this session already, and counts once", repeated));
  }
  if (const auto path = arguments.value("--summary")) write_summary(*path, tally);
  for (const auto& error : tally.errors) complain(error);
  return tally.errors.empty() ? 0 : 1;
}

}  // namespace

Command record_tests_command() {
  Command command{.name = "tests",
                  .help = "Record the results in test reports",
                  .options = {{"--session", "SESSION", "What `record session` printed, or @FILE"},
                              {"--subset-id", "ID", "In place of --session: the session of this subset"},
                              {"--summary", "FILE", "Write the counts as JSON"},
                              {"--base", "DIR", "The folder that file names in the reports count from (.)"},
                              {"--group", "NAME", "A label for these results"},
                              {"--allow-test-before-build", "", "Also take reports that are older than the build"},
                              {"--report-paths", "", "Print each case's test path, and record nothing"},
                              {"--post-chunk", "COUNT", "Events in each request that --dry-run shows (1000)"},
                              {"--no-base-path-inference", "", ""}},
                  .run = run,
                  .not_built = {"--json", "--build", "--no-build", "--flavor", "--link", "--session-name", "--lineage",
                                "--test-suite", "--timestamp"}};
  for (const auto& profile : all_profiles()) {
    command.children.push_back({.name = profile.name,
                                .help = "Results for `subset " + profile.name + "`",
                                .options = profile.record_options,
                                .positionals = "REPORT..."});
  }
  return command;
}

}  // namespace smart_tests
