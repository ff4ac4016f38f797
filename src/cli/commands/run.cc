#include <cstdlib>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/job_identity.h"
#include "cli/command.h"
#include "cli/commands/record_build.h"
#include "cli/commands/record_session.h"
#include "cli/output/subset_summary.h"
#include "cli/steering_options.h"
#include "cli/subset_request.h"
#include "cli/values.h"
#include "execute/closing_line.h"
#include "execute/prepared_run.h"
#include "execute/report_loader.h"
#include "execute/run_setup.h"
#include "execute/subset_query.h"
#include "execute/test_run.h"
#include "execute/tracing.h"
#include "runners/file_parts.h"
#include "system/console.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr Micros k_usual_lease = 60 * k_second;

SessionName session_for(Context& context, const TestRun& run) {
  const Arguments& arguments = context.arguments();
  arguments.forbid_with("--session", {"--build", "--branch", "--test-suite", "--flavor", "--observation", "--link"});
  if (arguments.has("--session")) return session_of(arguments);
  Session session{.suite = run.suite, .bin = arguments.parsed("--bin", parse_bin), .job = run.ci_job};
  if (!context.workspace().in_git) return start_session(context, std::move(session));
  Build build = describe_build(context);
  build.name = arguments.value("--build").value_or(build_name_for(context, build));
  about("--build", [&] { check_build_name(build.name); });
  context.audit([&] { return build_requests(build); });
  if (!context.dry_run()) context.service().recording.record_build(build);
  session.build.name = build.name;
  return start_session(context, std::move(session));
}

std::string where_to_look(const Context& context, const SessionName& session) {
  // One worker's session says little about the run.
  if (context.arguments().has("--bin") || context.arguments().has("--queue")) {
    if (context.is_client()) return context.link_to_build(session.build);
    return fmt::format("`smart-tests report --build {}`, or `smart-tests ui`", session.build);
  }
  if (context.is_client()) return context.link_to(session.id);
  return fmt::format("`smart-tests report --session {}`, or `smart-tests ui`", session_text(session));
}

// This also checks the other options of the queue, before anything is started.
Micros lease_of(const Arguments& arguments) {
  arguments.forbid_with("--queue", {"--bin", "--repeat", "--print-input-snapshot-id"});
  for (const char* name : {"--queue-name", "--lease"}) {
    if (arguments.has(name) && !arguments.has("--queue")) throw Error("{} needs --queue", name);
  }
  return arguments.parsed("--lease", parse_duration).value_or(k_usual_lease);
}

void describe_worker(const Arguments& arguments, const TestRun& run, Micros lease, Split& split) {
  if (run.driver.takes_parts) split.whole_files = files_that_run_in_order(run.job, run.candidates);
  if (!run.job.has_queue) return;
  split.queue = arguments.has("--queue-name") ? arguments.required("--queue-name") : queue_name_of(run.ci_job);
  split.lease = lease;
  split.machine = machine_of(run.ci_job);
}

int run(Context& context) {
  const Micros started_at = stopwatch();
  const Arguments& arguments = context.arguments();
  const Profile& profile = profile_named(arguments.command.back());
  // The context has already read the token, so it can be hidden from the tests, which do not need it.
  for (const char* name : {"SMART_TESTS_TOKEN", "LAUNCHABLE_TOKEN"}) unsetenv(name);
  ScratchFolder scratch;
  const bool is_readable = open_checkout(context, scratch);
  PreparedRun prepared(context, scratch);
  auto& [settings, spelling, names, job, driver, run] = prepared;
  run.retries = arguments.parsed("--retries", parse_count).value_or(0);
  run.repeats = arguments.parsed("--repeat", parse_positive).value_or(1);
  run.started_at = started_at;
  job.has_retries = run.retries > 0;
  job.fails_fast = arguments.has("--fail-fast");
  job.only_lists = context.dry_run() || arguments.has("--print-input-snapshot-id");
  arguments.forbid_with("--repeat", {"--retries"});
  job.has_queue = arguments.has("--queue");
  const Micros lease = lease_of(arguments);
  Goal goal = goal_of(arguments);
  Steering checked;
  read_steering(context, goal, checked);
  job.may_leave_out = goal.stated || checked != Steering() || arguments.has("--bin") || job.has_queue;
  try {
    run.session = session_for(context, run);
    run.where_to_look = where_to_look(context, run.session);
  } catch (const StoreError& error) {
    if (arguments.has("--print-input-snapshot-id")) throw;
    warn(fmt::format("nothing is recorded: {}", error.what()));
  }
  keep_notes_in_store(context, run);
  allow_tracing(context, run);
  const Listing listing = listing_of(driver, job, settings);
  run.candidates = listing.candidates;
  if (run.candidates.empty()) job.trace_root.clear();
  if (run.candidates.empty()) return context.dry_run() ? 0 : run_tests(context, run);

  SubsetRequest request = request_of(context, profile, names, listing);
  request.session = run.session;
  request.policy.force_all |= !is_readable;
  if (request.split) describe_worker(arguments, run, lease, *request.split);
  // The order is made from each test's chance of failing, which a trimmed plan lacks.
  if (job.fails_fast && !request.id_only && !job.has_queue) request.wanted = AnswerDetail::whole_plan;
  if (!request.policy.goal.stated && request.steering.criteria.strategies.empty() && request.steering.spec.empty())
    request.policy.goal = Goal::everything();
  Session session;
  auto answer = obtain_subset(context, profile, std::move(request), session);
  if (!answer) return 0;
  if (arguments.has("--print-input-snapshot-id")) {
    print_snapshot(*answer);
    return 0;
  }
  summarise(*answer, session, context);
  const PlanTotals totals = answer->totals();
  run.expected_saving = totals.all.elapsed - totals.selected.elapsed;
  add_other_candidates(*answer, run.candidates);
  run.subset = answer->subset;
  names.plan = answer->subset.plan;
  if (!session.suite.empty()) run.suite = session.suite;
  decide_on_tracing(context, run, session, *answer);
  job.parts = answer->parts;
  if (!answer->subset.handed.empty() || (answer->ticket && !answer->ticket->tests.empty()))
    return run_tests(context, run, answer->ticket);
  job.waiting.reset();
  warn(fmt::format("0 tests selected{}, so none is run", answer->subset.bin ? ": this bin is empty" : ""));
  say(closing_line(run, {}));
  return 0;
}

}  // namespace

Command run_command() {
  Command command{
      .name = "run",
      .help = "List, select, run and record. With no goal or strategy, every test runs.",
      .options = {{"--retries", "COUNT", "Run failed tests again, up to so many times (0)"},
                  {"--repeat", "COUNT", "Run the selection so many times, and fail if any run does (1)"},
                  {"--fail-fast", "", "Run the likeliest failures first, and stop at the first that is not excused"},
                  {"--queue", "",
                   "Take tests from the build's queue, which any number of workers share, until it is empty"},
                  {"--queue-name", "NAME", "Workers with this name share a queue (those of one CI job and command do)"},
                  {"--lease", "DURATION", "After so long a silence a worker's tests go to another (60s)"},
                  namesakes_option(),
                  {"--commands-from", "DIR", ""},
                  {"--test-suite", "NAME", "History is kept for each suite (the profile's name)"},
                  {"--build", "NAME", "A name for the code (the CI run's)"},
                  {"--branch", "NAME", "Its branch (from the CI system, else from Git)"},
                  {"--session", "SESSION", "Use this session, in place of recording a build and a session"}},
      .run = run};
  append(command.options, session_options());
  append(command.options, selection_options());
  for (const auto& profile : all_profiles())
    command.children.push_back(
        {.name = profile.name, .help = "Run with `subset " + profile.name + "`", .positionals = "-- COMMAND..."});
  return command;
}

}  // namespace smart_tests
