# Lets `smart-tests run` list, select and record, and leaves the project's own options and formatters as they are.
# runners/waiting_runner.h says how it talks to `run`.
#
# It requires no library, not even JSON: that would hide a `require` that the project lacks.

module SmartTests
  FOLDER = ENV.fetch('SMART_TESTS_CALL')
  UNSAFE = /["\\\x00-\x1f]/.freeze

  # Examples may stub Time.now, but not RSpec's own copy of it.
  def self.now
    RSpec::Core::Time.now.to_f
  end

  def self.json(value)
    case value
    when String then "\"#{value =~ UNSAFE ? value.gsub(UNSAFE) { |letter| format('\\u%04x', letter.ord) } : value}\""
    when Hash then "{#{value.map { |key, item| "\"#{key}\":#{json(item)}" }.join(',')}}"
    when Array then "[#{value.map { |item| json(item) }.join(',')}]"
    when Symbol then "\"#{value}\""
    when nil then 'null'
    else value.to_s
    end
  end

  # Writes a line for each event, so a run that is killed keeps its results.
  class Log
    def initialize
      @file = File.open("#{FOLDER}/rspec.jsonl", 'wb')
      @file.sync = true
      @process = Process.pid
      @started = {}
      write(rspec: RSpec::Core::Version::STRING)
    end

    def note(event, notification)
      case event
      when :start then write(event: event, count: notification.count)
      when :example_group_started then write(event: event, id: text(notification.group.id), at: SmartTests.now)
      when :example_group_finished then write(event: event, at: SmartTests.now)
      when :example_started then note_start(notification.example)
      when :example_finished then note_end(notification.example)
      when :message then write(event: event, message: text(notification.message))
      when :dump_summary
        write(event: event, errors_outside_of_examples_count: notification.errors_outside_of_examples_count,
              wants_to_quit: RSpec.world.wants_to_quit ? true : false)
      end
    end

    def write(event)
      write_line("#{SmartTests.json(event)}\n")
    end

    def text(value)
      value = value.to_s
      value.ascii_only? ? value : value.dup.force_encoding('UTF-8').scrub
    end

    private

    # An example may fork, and its child must not report.
    def write_line(line)
      @file.write(line) if Process.pid == @process
    end

    # Every example has these two lines, so they do not take the general way.
    def note_start(example)
      id, name = (@started = names_of(example)).values.map { |value| SmartTests.json(value) }
      write_line(%({"event":"example_started","id":#{id},"full_description":#{name}}\n))
    end

    def note_end(example)
      result = example.execution_result
      is_as_started = example.id == @started[:id] && example.full_description == @started[:full_description]
      return write(outcome_of(example)) unless result.status == :passed && is_as_started

      write_line(%({"event":"example_passed","run_time":#{result.run_time.to_f}}\n))
    end

    # The fields have the names that RSpec's JSON formatter gives them.
    def names_of(example)
      { id: text(example.id), full_description: text(example.full_description).dup }
    end

    def outcome_of(example)
      result = example.execution_result
      error = example.exception
      names_of(example).update(
        event: 'example_finished', status: result.status.to_s, run_time: result.run_time,
        pending_message: text(result.pending_message),
        exception: error && { message: text(error.message), backtrace: Array(error.backtrace).map { |l| text(l) } }
      )
    end
  end

  # Lists the files, and leaves out only those that it is told to, so a file that `run` does not know still runs.
  class Selector
    def initialize(config, log)
      @config = config
      @log = log
      @detail = ENV.fetch('SMART_TESTS_DETAIL')
    end

    def files_to_load(files)
      @named = files.map { |file| absolute(file) }
      return files unless @detail == 'names' || File.exist?("#{FOLDER}/task")

      unneeded = places_of(task { { named: @named } }['unneeded'])
      files.reject { |file| unneeded.key?(absolute(file)) }
    end

    def groups_to_run(groups)
      return groups if RSpec.world.wants_to_quit

      with_examples = groups.reject { |group| group.descendant_filtered_examples.empty? }.map { |g| file_of(g) }.uniq
      task { { named: @named, with_examples: with_examples, examples: examples_of(groups) } }
      report_surprises(with_examples - task['unwanted'])
      SmartTests.expect_failures(@config, task['quarantined']) unless task['quarantined'].empty?
      groups.each { |group| keep_to_part(group) }
      left = groups.reject { |group| group.descendant_filtered_examples.empty? }.map { |group| file_of(group) }
      ((with_examples & task['wanted']) - left).each { |file| @log.write(event: 'no_examples', file_path: file) }
      unwanted = places_of(task['unwanted'])
      order = places_of(task['order'])
      groups.reject { |group| unwanted.key?(file_of(group)) }
            .sort_by.with_index { |group, place| [order.fetch(file_of(group), -1), place] }
    end

    private

    def absolute(file)
      @log.text(File.expand_path(file))
    end

    def file_of(node)
      absolute(node.metadata[:rerun_file_path])
    end

    def places_of(files)
      files.each_with_index.to_h
    end

    def examples_of(groups)
      examples = @detail == 'examples' ? groups.flat_map(&:descendant_filtered_examples) : []
      examples.map { |example| "#{file_of(example)}\t#{@log.text(example.full_description)}" }
    end

    # Another worker runs the other examples of a file that is cut into parts.
    def keep_to_part(group)
      file = file_of(group)
      only_named = task['only_named'].include?(file)
      return unless only_named || task['all_but_named'].include?(file)

      @named_examples ||= places_of(task['named'])
      group.descendants.each do |each|
        RSpec.world.filtered_examples[each].select! do |example|
          @named_examples.key?("#{file}\t#{@log.text(example.full_description)}") == only_named
        end
        each.instance_variable_set(:@descendant_filtered_examples, nil)
      end
    end

    # A file that was listed before it was loaded may turn out to have no examples, or to have gained some.
    def report_surprises(with_examples)
      return if task['wanted'].empty? || with_examples.sort == task['wanted'].sort

      File.write("#{FOLDER}/unexpected", '')
      ((task['wanted'] & @named) - with_examples).each { |file| @log.write(event: 'no_examples', file_path: file) }
    end

    # The block gives the listing, in case `run` has not chosen yet.
    def task
      @task ||= begin
        unless File.exist?("#{FOLDER}/task")
          File.binwrite("#{FOLDER}/listing.new", SmartTests.json(yield))
          File.rename("#{FOLDER}/listing.new", "#{FOLDER}/listing")
        end
        sleep 0.004 while !File.exist?("#{FOLDER}/task") && File.exist?("/proc/#{ENV.fetch('SMART_TESTS_PROCESS')}")
        quit unless File.size?("#{FOLDER}/task")
        pairs = File.binread("#{FOLDER}/task").split("\0").map { |word| @log.text(word) }.each_slice(2)
        pairs.each_with_object(Hash.new { |all, key| all[key] = [] }) { |(key, value), all| all[key] << value }
      end
    end

    # The formatters have opened their files already, and an empty report would trip up whatever reads it.
    def quit
      outputs = @config.formatters.select { |each| each.respond_to?(:output) }.map(&:output).grep(File)
      outputs.each { |file| File.delete(file.path) if File.file?(file.path) && File.zero?(file.path) }
      @config.silence_filter_announcements = true
      exit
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

  # Files on the command line would only add to a --pattern, so the list is changed here.
  def self.select(config, selector)
    config.define_singleton_method(:load_spec_files) do
      files = selector.files_to_load(files_to_run)
      define_singleton_method(:files_to_run) { files }
      super()
    end
    RSpec.world.define_singleton_method(:ordered_example_groups) { selector.groups_to_run(super()) }
  end

  # RSpec loads each spec file by calling `load` on its configuration.
  def self.time_loads(config, log)
    config.define_singleton_method(:load) do |file, *more|
      start = SmartTests.now
      libraries = $LOADED_FEATURES.size
      loaded = super(file, *more)
      log.write(event: 'load', file_path: log.text(RSpec::Core::Metadata.relative_path(file.to_s)),
                run_time: SmartTests.now - start, libraries: $LOADED_FEATURES.size - libraries)
      loaded
    end
  end

  # Only the body of a quarantined example may fail as expected, not its hooks. An example without a description gets
  # one from its matcher, so only when it has run.
  def self.expect_failures(config, quarantined)
    config.prepend_before(:example) do |example|
      file = File.expand_path(example.metadata[:rerun_file_path])
      # An id covers the example if it is its file, its name, or the start of its name up to `::` or `[`.
      covers = ->(name) { quarantined.any? { |id| "#{file}\t#{name}::".start_with?("#{id}\t", "#{id}::", "#{id}[") } }
      is_unnamed = example.metadata[:description].empty?
      next if example.pending?
      next unless is_unnamed ? quarantined.any? { |id| id.start_with?(file) } : covers.call(example.full_description)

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
          pending("failed in quarantine: #{error.message}") if names.any?(&covers) && !example.pending?
          raise
        end
      end)
    end
  end
end

log = SmartTests::Log.new
# An older RSpec is left to run the command as it is.
if (RSpec::Core::Version::STRING.split('.').map(&:to_i) <=> [3, 6]) >= 0
  config = RSpec.configuration
  SmartTests.record(config, log)
  SmartTests.select(config, SmartTests::Selector.new(config, log))
  SmartTests.time_loads(config, log)
end
# A run that only lists must leave the project's reports as they are.
RSpec.configuration.define_singleton_method(:add_formatter) { |*| nil } if ARGV.include?('--dry-run')
