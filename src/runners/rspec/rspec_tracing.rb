# Tells the tracer which spec file is being loaded or run, and writes the log of runners/trace_log.h at the end.

module SmartTestsTracer
  class Tracing
    def initialize(tracer)
      @tracer = tracer
      @process = Process.pid
      @traces = {}
    end

    def loading(file)
      @tracer.guarded do
        file = SmartTestsTracer.in_repository(file.to_s)
        stop_unless_wanted
        switch_to(file && trace_of(:import, file), file)
      end
      yield
    ensure
      @tracer.guarded { switch_to(nil) }
    end

    def note(event, notification)
      @tracer.guarded do
        case event
        when :start then stop_unless_wanted
        when :example_group_started then start_group(notification.group) if notification.group.top_level?
        when :example_group_finished then switch_to(nil) if notification.group.top_level?
        when :close then finish
        end
      end
    end

    private

    # The tracer has to start before it is known whether all tests run.
    def stop_unless_wanted
      @tracer.stop if File.exist?("#{SmartTests::FOLDER}/task") && !File.exist?("#{SmartTests::FOLDER}/traced")
    end

    def trace_of(kind, file)
      @traces[[kind, file]] ||= Trace.empty
    end

    def start_group(group)
      switch_to(trace_of(:test, File.expand_path(group.metadata[:rerun_file_path])))
    end

    # A spec file that has loaded the library for sockets may have used it before it was wrapped.
    def switch_to(trace, spec_file = nil)
      @tracer.current.partial = true if Hooks.catch_up && @is_in_examples
      @is_in_examples = trace && !spec_file
      @tracer.switch_to(trace || @tracer.shared, spec_file) if @tracer.on?
    end

    def finish
      @tracer.stop
      return unless Process.pid == @process

      entries = @traces.merge([:import, ''] => @tracer.shared).map do |(kind, file), trace|
        { kind => file, ran: trace.ran.keys, read: trace.read.keys, loaded: trace.loaded.keys, partial: trace.partial }
      end
      lines = [*@tracer.files, *entries, { finished: true }].map { |line| "#{SmartTests.json(line)}\n".b }
      File.binwrite("#{SmartTests::FOLDER}/trace.#{@process}.jsonl", lines.join)
    end
  end

  if const_defined?(:TRACER, false)
    # Child processes have no use for the tracer.
    ENV['RUBYOPT'] = ENV.fetch('RUBYOPT', '').sub(/ ?-r\S*rspec_tracer\.rb/, '')
    ENV.delete('SMART_TESTS_TRACE_ROOT')
    Hooks.catch_up
    tracing = Tracing.new(TRACER)
    config = RSpec.configuration
    config.singleton_class.prepend(Module.new do
      define_method(:load) { |file, *more| tracing.loading(file) { super(file, *more) } }
    end)
    RSpec::Core::Reporter.prepend(Module.new do
      define_method(:notify) do |event, notification|
        tracing.note(event, notification) if @configuration.equal?(config)
        super(event, notification)
      end
    end)
  end
end
