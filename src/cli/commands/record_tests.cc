#include <re2/re2.h>

#include "base/sorted.h"
#include "base/text.h"
#include "checkout/local_times.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "execute/context.h"
#include "execute/report_loader.h"
#include "execute/report_tally.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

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
    return {name, context.find_session_to_record(name)};
  }
  Session session;
  try {
    session = context.service().selection.find_subset(*subset, AnswerDetail::no_tests).session;
  } catch (const Outage&) {
    return {};
  }
  if (arguments.has("--session") && session_of(arguments).id != session.id)
    throw Error("--subset-id: subset {} is of another session than --session", *subset);
  return {{.build = session.build.name, .id = session.id}, session};
}

// Returns the reason to think that a report is left over from another run, or "" if there is none.
std::string why_left_over(const std::string& file, const SessionName& session, LocalTimes& times) {
  if (times.is_of_the_past(session.build)) return "";
  if (times.is_older_than_build(file, session.build))
    return fmt::format("it was written before build {} was recorded", session.build);
  if (session.id != 0 && times.is_left_from_another_session(file, session.id))
    return "it is older than this session, and was recorded in another";
  return "";
}

std::vector<Report> load_reports(Context& context, ReportLoader& loader, const SessionName& session,
                                 ReportTally& tally) {
  const Arguments& arguments = context.arguments();
  const std::string group = arguments.parsed("--group", parse_group).value_or("");
  ReadOptions options;
  if (arguments.has("--file-path-attribute")) options.file_attributes = arguments.all("--file-path-attribute");
  const Origin origin{.job = context.ci().job, .upload = now()};
  LocalTimes times(context.workspace());
  std::vector<Report> reports;
  for (const auto& [file, current] : loader.find(arguments.positionals)) {
    const bool is_taken_anyway = current || arguments.has("--allow-test-before-build");
    if (const std::string why = is_taken_anyway ? "" : why_left_over(file, session, times); !why.empty()) {
      warn(fmt::format("{} is skipped: {} (--allow-test-before-build takes it)", file, why));
      tally.stale.push_back(file);
    } else if (auto report = loader.load(file, options, origin)) {
      reports.emplace_back(std::move(*report)).group = group;
    }
  }
  return reports;
}

std::string table_of(const ReportTally& tally) {
  const CaseCounts& counts = tally.counts;
  return markdown_table({{"Files found", "Tests found", "Tests passed", "Tests failed", "Total duration (min)"},
                         {std::to_string(tally.reports), std::to_string(counts.cases), std::to_string(counts.passed),
                          std::to_string(counts.failed), fmt::format("{:.2f}", seconds_of(counts.duration) / 60)}});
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
  std::optional<ReportLoader> loader(std::in_place, context, profile, name, session.suite);
  ReportTally tally;
  Upload upload{
      .session = name,
      .subset = arguments.parsed("--subset-id", parse_subset_id),
      .runner = profile.name,
      .depth = profile.depth,
      .events_per_request = static_cast<std::size_t>(arguments.parsed("--post-chunk", parse_positive).value_or(1000)),
      .reports = load_reports(context, *loader, name, tally)};
  for (const auto& report : upload.reports) tally.add(report, profile, loader->candidates());
  loader.reset();

  if (arguments.has("--report-paths")) {
    print_paths(upload);
  } else {
    if (context.settings().kept_output == KeptOutput::none) drop_output(upload.reports);
    context.audit([&] { return event_requests(upload, now()); });
    std::vector<std::string> files;
    std::ranges::transform(upload.reports, std::back_inserter(files), &Report::name);
    const auto receipt =
        context.dry_run() ? UploadReceipt() : context.service().recording.record_tests(std::move(upload));
    if (!context.dry_run()) LocalTimes(context.workspace()).note_reports(name.id, files);
    tally.tell(context.recorded(), session.suite);
    print(table_of(tally));
    for (const auto& repeated : receipt.repeated_reports)
      say(fmt::format("{} was in this session already, and counts once", repeated));
  }
  if (const auto path = arguments.value("--summary")) write_file(*path, tally.json());
  for (const auto& error : tally.errors) complain(error);
  return tally.errors.empty() ? 0 : 1;
}

}  // namespace

Command record_tests_command() {
  Command command{
      .name = "tests",
      .help = "Record the results in test reports",
      .options = {{"--session", "SESSION", "What `record session` printed, or @FILE"},
                  {"--subset-id", "ID", "In place of --session: the session of this subset"},
                  {"--summary", "FILE", "Write the counts as JSON"},
                  {"--base", "DIR", "The folder that file names in the reports count from (.)"},
                  {"--group", "NAME", "A label for these results"},
                  {"--allow-test-before-build", "", "Also take reports that are left over from an earlier run"},
                  namesakes_option(),
                  {"--report-paths", "", "Print each case's test path, and record nothing"},
                  {"--post-chunk", "COUNT", "Events in each request that --dry-run shows (1000)"},
                  {"--no-base-path-inference", "", ""},
                  {"--json", "", ""}},
      .run = run};
  for (const auto& profile : all_profiles()) {
    command.children.push_back({.name = profile.name,
                                .help = "Results for `subset " + profile.name + "`",
                                .options = profile.record_options,
                                .positionals = "REPORT..."});
  }
  return command;
}

}  // namespace smart_tests
