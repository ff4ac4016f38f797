#include "execute/prepared_run.h"

#include "base/sorted.h"
#include "checkout/job_identity.h"
#include "runners/javascript/package_scripts.h"

namespace smart_tests {
namespace {

RunTemplate template_for(Context& context) {
  const Arguments& arguments = context.arguments();
  // An agent passes --commands-from, so that the commands come from its own settings and not from the commit under
  // test.
  auto templates =
      (arguments.has("--commands-from") ? load_settings(arguments.required("--commands-from")) : context.settings())
          .runs;
  return templates[profile_named(arguments.command.back()).name];
}

std::vector<std::string> command_of(const Arguments& arguments, const RunTemplate& settings) {
  if (arguments.positionals.empty() && settings.command.empty())
    throw Error("name the command that runs all the tests, after --");
  return arguments.positionals.empty() ? settings.command : arguments.positionals;
}

}  // namespace

PreparedRun::PreparedRun(Context& context, ScratchFolder& scratch)
    : settings(template_for(context)),
      spelling(context.workspace(), std::nullopt, false),
      names{.arguments = context.arguments(), .spelling = spelling},
      job{.command = command_of(context.arguments(), settings),
          .profile = profile_named(context.arguments().command.back()),
          .names = names,
          .scratch = scratch},
      driver(driver_for(job.profile, job.command, settings)),
      run{.driver = driver,
          .job = job,
          .ci_job = context.ci().job,
          .suite = context.arguments()
                       .value("--test-suite")
                       .value_or(settings.suite.empty() ? job.profile.name : settings.suite)} {
  if (!driver.name.empty()) append(job.command, settings.arguments);
  job.command = ready_for_options(std::move(job.command));
  job.stop_signal = driver.stop_signal;
  run.ci_job.command = command_digest(job.command, context.workspace());
}

}  // namespace smart_tests
