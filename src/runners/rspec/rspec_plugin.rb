# Lets `smart-tests run` list, select and record, and leaves the project's own options and formatters as they are.

require 'json'

module SmartTests
  def self.lines_of(variable)
    File.readlines(ENV.fetch(variable), chomp: true, encoding: 'UTF-8')
  end

  # Writes a line for each event, so a run that is killed keeps its results.
  class Log
    def initialize(path)
      @file = File.open(path, 'wb')
      @file.sync = true
      @process = Process.pid
      write(rspec: RSpec::Core::Version::STRING)
    end

    def note(event, notification)
      case event
      when :start then write(event: event, count: notification.count)
      when :example_group_started then write(event: event, id: text(notification.group.id))
      when :example_group_finished then write(event: event)
      when :example_started, :example_finished then write(event: event, **fields_of(notification.example))
      when :message then write(event: event, message: text(notification.message))
      when :dump_summary
        write(event: event, errors_outside_of_examples_count: notification.errors_outside_of_examples_count,
              wants_to_quit: RSpec.world.wants_to_quit ? true : false)
      end
    end

    private

    # These have the names that RSpec's JSON formatter gives them.
    def fields_of(example)
      result = example.execution_result
      error = example.exception
      { id: text(example.id), full_description: text(example.full_description), status: result.status.to_s,
        run_time: result.run_time, pending_message: text(result.pending_message),
        exception: error && { message: text(error.message), backtrace: Array(error.backtrace).map { |line| text(line) } } }
    end

    def text(value)
      value.to_s.dup.force_encoding('UTF-8').scrub
    end

    # An example may fork, and its child must not report.
    def write(event)
      @file.write("#{JSON.generate(event)}\n") if Process.pid == @process
    end
  end

  # A formatter of ours would displace the default one, and a listener would fix the output stream before the project
  # has set it. Examples that run RSpec inside themselves do so with another configuration.
  def self.record(config, log)
    RSpec::Core::Reporter.prepend(Module.new do
      define_method(:notify) do |event, notification|
        log.note(event, notification) if @configuration.equal?(config)
        super(event, notification)
      end
    end)
  end

  # Files on the command line would only add to a --pattern.
  def self.leave_out(config, files)
    unwanted = files.map { |file| [file, true] }.to_h
    config.define_singleton_method(:files_to_run) { super().reject { |file| unwanted[File.expand_path(file)] } }
  end

  # Only the body of a quarantined example may fail as expected, not its hooks. An example without a description gets
  # one from its matcher, so only when it has run.
  def self.expect_failures(config, quarantined)
    config.prepend_before(:example) do |example|
      file = "#{File.expand_path(example.metadata[:rerun_file_path])}\t"
      is_unnamed = example.metadata[:description].empty?
      next if example.pending?
      next if quarantined.none? { |id| is_unnamed ? id.start_with?(file) : id == file + example.full_description }

      body = example.instance_variable_get(:@example_block)
      example.instance_variable_set(:@example_block, proc do |*arguments|
        begin
          if example.metadata[:aggregate_failures]
            RSpec::Support.with_failure_notifier(RSpec::Support::DEFAULT_FAILURE_NOTIFIER) do
              aggregate_failures { instance_exec(*arguments, &body) }
            end
          else
            instance_exec(*arguments, &body)
          end
          RSpec::Mocks.verify if defined?(RSpec::Mocks)
        rescue RSpec::Core::Pending::SkipDeclaredInExample
          raise
        rescue RSpec::Support::AllExceptionsExceptOnesWeMustNotRescue => error
          names = [example.full_description]
          names << "#{names[0]}#{RSpec::Matchers.generated_description}" if is_unnamed && defined?(RSpec::Matchers)
          is_covered = names.any? { |name| quarantined.include?(file + name) }
          pending("failed in quarantine: #{error.message}") if is_covered && !example.pending?
          raise
        end
      end)
    end
  end
end

RSpec.configure do |config|
  SmartTests.record(config, SmartTests::Log.new(ENV.fetch('SMART_TESTS_REPORT')))
  SmartTests.leave_out(config, SmartTests.lines_of('SMART_TESTS_UNWANTED'))
  quarantined = SmartTests.lines_of('SMART_TESTS_QUARANTINE')
  SmartTests.expect_failures(config, quarantined) unless quarantined.empty?
  # The dry run of a listing must leave no report, in which every example would have passed.
  config.define_singleton_method(:add_formatter) { |*| nil } if ARGV.include?('--dry-run')
end
