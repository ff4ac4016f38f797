#include "execute/agent.h"

#include <condition_variable>
#include <csignal>
#include <filesystem>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "checkout/agent_tree.h"
#include "domain/base_url.h"
#include "domain/json.h"
#include "execute/context.h"
#include "service/lookup.h"
#include "system/attached_process.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/process.h"
#include "system/scratch_folder.h"

namespace smart_tests {
namespace {

struct Runner {
  std::string profile;
  RunTemplate settings;
};

// Returns the runner of each suite that this agent can run, by the suite's name.
std::map<std::string, Runner> runners_of(Context& context) {
  const auto only = context.arguments().all("--test-suite");
  std::map<std::string, Runner> runners;
  for (const auto& [profile, settings] : context.settings().runs) {
    const std::string suite = settings.suite.empty() ? profile : settings.suite;
    if (!settings.command.empty() && (only.empty() || contains(only, suite)))
      runners[suite] = {.profile = profile, .settings = settings};
  }
  if (runners.empty())
    throw Error(
        R"(an agent runs only commands from its own smart-tests.toml: add a table such as [run.pytest] with command = ["pytest"])");
  return runners;
}

// Renews the agent's claim on a job while the agent works on it, and stops the work if the job has gone to another
// agent.
class Lease {
 public:
  Lease(Service& service, JobReport report)
      : service_(service), report_(std::move(report)), thread_([this](const std::stop_token& stop) { renew(stop); }) {}

  // Changes the job's report and sends it at once. Returns false if the job has gone to another agent.
  bool update(const std::function<void(JobReport&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(report_);
    return send();
  }

 private:
  bool send() {
    try {
      lost_ = lost_ || !service_.agents.report_job(report_);
      unsent_ = false;
    } catch (const Error& error) {
      unsent_ = true;
      warn(error.what());
    }
    return !lost_;
  }

  void renew(const std::stop_token& stop) {
    const std::chrono::milliseconds pause(report_.caller.lease_seconds * 250);
    std::unique_lock lock(mutex_);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
      if (report_.state == JobState::running && !send()) Supervisor::interrupt();
    }
    // The last report holds the verdict, so it is tried long enough to outlast a restart of the server.
    for (int tries = 0; unsent_ && tries < 10; ++tries) send();
  }

  Service& service_;
  std::mutex mutex_;
  JobReport report_;
  bool lost_ = false;
  bool unsent_ = false;
  std::jthread thread_;
};

class Agent {
 public:
  Agent(Context& context, const std::string& folder)
      : context_(context),
        runners_(runners_of(context)),
        root_(context.workspace().root),
        tree_(root_, folder),
        call_{.agent = new_uid(),
              .lease_seconds = context.arguments().parsed("--lease", parse_positive).value_or(30),
              .heeds_base_url = true} {
    for (const auto& [suite, runner] : runners_) call_.suites.push_back(suite);
  }

  void serve() {
    const Supervisor supervisor(SIGTERM);
    for (bool connected = false; Supervisor::signal_received() == 0;
         std::this_thread::sleep_for(std::chrono::milliseconds(400))) {
      try {
        const auto job = context_.service().agents.take_job(call_);
        if (!std::exchange(connected, true))
          say(fmt::format("Waiting for runs of {}, to test in {}", join(call_.suites, ", "), tree_.path()));
        if (job) work_on(*job);
        if (job && context_.arguments().has("--once")) break;
      } catch (const StoreError& error) {
        if (std::exchange(connected, false)) warn(fmt::format("{}; trying again", error.what()));
      }
    }
    call_.suites.clear();
    try {
      context_.service().agents.take_job(call_);
    } catch (const StoreError& error) {
      warn(error.what());
    }
  }

 private:
  void work_on(const AgentJob& job) {
    say(fmt::format("Run {}: taking suite {}", job.trigger, job.suite));
    Lease lease(context_.service(), {.caller = call_, .trigger = job.trigger, .lease = job.lease});
    std::pair<JobState, std::string> end;
    try {
      end = execute(job, lease);
    } catch (const Error& error) {
      end = {JobState::error, error.what()};
    }
    if (Supervisor::signal_received() != 0) end = {JobState::queued, ""};
    const bool kept = lease.update([&](JobReport& report) { std::tie(report.state, report.message) = end; });
    say(fmt::format("Run {}: {}{}", job.trigger, kept ? state_name(end.first) : "another agent has it now",
                    end.second.empty() ? "" : "; " + end.second));
  }

  // Checks out the job's commit and runs its tests. No text from the trigger's request goes on a command line, except
  // the name of a branch that the remote has.
  std::pair<JobState, std::string> execute(const AgentJob& job, Lease& lease) {
    const Runner& runner = runners_.at(job.suite);
    auto for_tests = variables_;
    if (!job.base_url.empty()) {
      if (!is_site_allowed(job.base_url, runner.settings.base_urls))
        throw Error(R"("baseUrl" is refused: {} is not among `base_urls` in the agent's [run.{}])",
                    site_of(job.base_url), runner.profile);
      for (const char* name : {"BASE_URL=", "PLAYWRIGHT_TEST_BASE_URL=", "CYPRESS_BASE_URL="})
        for_tests.push_back(name + job.base_url);
    }
    const auto commit = tree_.check_out(job.commit, job.ref);
    std::filesystem::current_path(tree_.path());
    const std::string build = fmt::format("--build=trigger-{}-{}", job.trigger, job.attempt);
    std::ignore = output_of({self_, "record", "build", build, "--branch=" + commit.branch});
    const std::string session = output_of({self_, "record", "session", build, "--test-suite=" + job.suite});
    const bool kept = lease.update([&](JobReport& report) {
      report.commit = commit.hash;
      report.session = parse_integer(after_last(session, "/")).value_or(0);
    });
    if (!kept) return {JobState::error, ""};
    std::error_code absent;
    std::filesystem::current_path(tree_.path() + "/" + runner.settings.folder, absent);
    if (absent) throw Error("the commit has no folder {}", runner.settings.folder);
    // The setup command runs the commit's own code, which must not see our token. Listing a variable without a value
    // unsets it.
    auto for_setup = variables_;
    for_setup.insert(for_setup.end(), {"SMART_TESTS_TOKEN", "LAUNCHABLE_TOKEN"});
    if (const int code = runner.settings.setup.empty() ? 0 : Supervisor::run(runner.settings.setup, for_setup);
        code != 0)
      throw Error("the agent's setup command exited with {}", code);
    ScratchFolder scratch;
    const std::string summary = scratch.new_path("summary.json");
    const int code = Supervisor::run(
        {self_, "run", runner.profile, "--session", session, "--allow-empty", "--summary", summary, "--commands-from",
         root_, "--criteria", scratch.new_file("criteria.json", to_json_text(job.criteria))},
        for_tests);
    if (code != 0) return {JobState::failed, fmt::format("the runner exited with {}", code)};
    const bool empty = is_file(summary) && parse_json(read_text(summary))["selected"]["tests"] == 0;
    return {empty ? JobState::empty : JobState::passed, ""};
  }

  [[nodiscard]] std::string output_of(std::vector<std::string> command) const {
    const auto result = run_process(std::move(command), {}, variables_);
    if (result.exit_code != 0) throw Error("{}", after_last(trim(result.errors), "\n"));
    return std::string(trim(result.output));
  }

  Context& context_;
  std::map<std::string, Runner> runners_;
  std::string root_;
  AgentTree tree_;
  AgentCall call_;
  std::string self_ = std::filesystem::read_symlink("/proc/self/exe");
  std::vector<std::string> variables_{"SMART_TESTS_HOME=" + context_.workspace().home};
};

}  // namespace

void serve_as_agent(Context& context, const std::string& folder) {
  Agent(context, folder).serve();
}

}  // namespace smart_tests
