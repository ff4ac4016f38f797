#include <csignal>

#include "base/sorted.h"
#include "drivers/command_lines.h"
#include "runners/listing.h"
#include "runners/selectors.h"

namespace smart_tests {
namespace {

// Files are left out here, since those on the command line would only add to a --pattern.
// A --format would replace those of .rspec. Only the body of a quarantined example may fail as expected, not its hooks.
// An example without a description gets one from its matcher, so only when it has run.
constexpr std::string_view k_plugin = R"(
RSpec.configure do |config|
  config.add_formatter('progress') unless RSpec::Core::ConfigurationOptions.new(ARGV).options[:formatters]
  config.add_formatter('json', ENV.fetch('SMART_TESTS_REPORT'))
  config.after(:suite) { config.reporter.message('smart-tests: RSpec stopped early') if RSpec.world.wants_to_quit }
  unwanted = File.readlines(ENV.fetch('SMART_TESTS_UNWANTED'), chomp: true, encoding: 'UTF-8').to_h { |file| [file, true] }
  config.define_singleton_method(:files_to_run) { super().reject { |file| unwanted[File.expand_path(file)] } }
  quarantined = File.readlines(ENV.fetch('SMART_TESTS_QUARANTINE'), chomp: true, encoding: 'UTF-8')
  config.prepend_before(:example) do |example|
    file = "#{File.expand_path(example.metadata[:rerun_file_path])}\t"
    is_unnamed = example.metadata[:description].empty?
    next if example.pending? || quarantined.none? { |id| is_unnamed ? id.start_with?(file) : id == file + example.full_description }
    body = example.instance_variable_get(:@example_block)
    example.instance_variable_set(:@example_block, proc do |*arguments|
      if example.metadata[:aggregate_failures]
        RSpec::Support.with_failure_notifier(RSpec::Support::DEFAULT_FAILURE_NOTIFIER) { aggregate_failures { instance_exec(*arguments, &body) } }
      else
        instance_exec(*arguments, &body)
      end
      RSpec::Mocks.verify if defined?(RSpec::Mocks)
    rescue RSpec::Core::Pending::SkipDeclaredInExample
      raise
    rescue RSpec::Support::AllExceptionsExceptOnesWeMustNotRescue => error
      names = [example.full_description]
      names << "#{names[0]}#{RSpec::Matchers.generated_description}" if is_unnamed && defined?(RSpec::Matchers)
      pending("failed in quarantine: #{error.message}") if !example.pending? && names.any? { |name| quarantined.include?(file + name) }
      raise
    end)
  end
end
)";

Listing list(Job& job) {
  const std::string report = job.scratch.new_path("list.json");
  Job::output_of(with(job.command, {"--dry-run", "--format", "json", "--out", report}));
  Listing listing;
  read_report(report, {}, [&](const ReportedCase& example) {
    const TestPath& file = listing.candidates.emplace_back(file_candidate(example.file, job.names));
    job.listed_cases[TestPath(file).add("testcase", example.name)] = job.absolute_file(file) + "\t" + example.name;
  });
  return listing;
}

std::vector<Call> calls(Job& job, const Share& share) {
  std::string unwanted;
  for (const auto& test : share.others) unwanted += job.absolute_file(test) + "\n";
  std::string quarantined;
  for (const auto& [test, id] : job.listed_cases) {
    if (job.quarantine.covers(test)) quarantined.append(id).append("\n");
  }
  for (const auto& name : job.quarantine.names()) {
    const std::string spelled = is_test_path(name) ? runner_spelling(TestPath::parse(name)) : name;
    if (const auto at = spelled.find("::"); at != std::string::npos)
      quarantined +=
          job.absolute_file(TestPath().add("file", spelled.substr(0, at))) + "\t" + spelled.substr(at + 2) + "\n";
  }
  const std::string report = job.scratch.new_path("rspec.json");
  return {{.command = with(job.command, {"--require", job.scratch.new_file("report.rb", k_plugin)}),
           .variables = {"SMART_TESTS_REPORT=" + report,
                         "SMART_TESTS_UNWANTED=" + job.scratch.new_file("unwanted.txt", unwanted),
                         "SMART_TESTS_QUARANTINE=" + job.scratch.new_file("quarantine.txt", quarantined)},
           .reports = {report}}};
}

}  // namespace

Driver rspec_driver() {
  return {
      .name = "rspec", .list = list, .calls = calls, .stop_signal = SIGINT, .isolation = Isolation::expected_failure};
}

}  // namespace smart_tests
