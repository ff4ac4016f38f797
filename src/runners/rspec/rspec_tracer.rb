# Records which of the repository's methods and blocks run, for one owner at a time.
#
# RUBYOPT loads it, because RSpec requires the files of `.rspec` before those of its command line. It leaves the
# Coverage module alone, since a process has only one and SimpleCov may need it.

module SmartTestsTracer
  ROOT = File.join(ENV.fetch('SMART_TESTS_TRACE_ROOT', '/nowhere'), '')
  INSTALLED = %r{/vendor/bundle/|/ruby/\d+\.\d+\.\d+/}.freeze
  # Examples stub what they like, so this is taken before any has run.
  REAL_PATH = File.method(:realpath)

  # What one spec file has done, or else the set-up that all share.
  Trace = Struct.new(:ran, :read, :loaded, :partial) do
    def self.empty
      new({}, {}, {}, false)
    end
  end

  # Gives the real path, or nil if there is no such file among the project's own.
  def self.in_repository(path)
    real = REAL_PATH.call(path)
    real if "#{real}/".start_with?(ROOT) && !INSTALLED.match?(real[(ROOT.size - 1)..-1].to_s)
  rescue SystemCallError, ArgumentError, EncodingError
    nil
  end

  # Each function has a TracePoint of its own, which is off from its first return until the owner changes. So gems and
  # hot code run at full speed.
  class Tracer
    attr_reader :shared, :current, :files

    def initialize
      @current = @shared = Trace.empty
      @files = []
      @points = []
      @resting = []
      @loads = {}
      @is_on = true
      @compiled = TracePoint.new(:script_compiled) do |point|
        guarded { add_file(point.instruction_sequence) unless point.eval_script }
      end
      @compiled.enable
    end

    def on?
      @is_on
    end

    # An error here would fail an example, so it ends the tracing instead.
    def guarded
      yield if @is_on
    rescue StandardError
      stop
    end

    # `spec_file` is the one that RSpec is about to load, if any.
    def switch_to(trace, spec_file = nil)
      # YJIT throws all its machine code away whenever a TracePoint is turned on.
      return stop if defined?(RubyVM::YJIT) && RubyVM::YJIT.enabled?

      @current = trace
      @spec_file = spec_file
      @loads.clear
      wake
    end

    # A file is required once, and any later example may depend on what that has computed or configured.
    def owner
      return @current if @loads.empty? || @current.equal?(@shared)
      return @shared if caller_locations.any? { |at| @loads.key?(at.path) && at.label == '<top (required)>' }

      @loads.clear if Thread.list.size == 1
      @current
    end

    def stop
      @is_on = false
      @compiled.disable
      @points.each(&:disable)
    end

    private

    def add_file(code)
      file = SmartTestsTracer.in_repository(code.absolute_path || code.path)
      is_spec = file && file == @spec_file
      @loads[code.path] = true unless is_spec
      wake
      return unless file

      @current.loaded[file] = true
      @files << { file: file, functions: watch_functions(code, is_spec, []) }
    end

    # A TracePoint also sees the blocks within its target. So those in a method or a spec's group need none.
    def watch_functions(code, is_spec, found)
      code.each_child do |child|
        events = child.trace_points
        first, kind = events.find { |_, event| event == :call || event == :b_call }
        found << (kind == :call ? [first] : [first, events.map(&:first).max]) if kind
        watch(child) if kind
        watch_functions(child, is_spec, found) unless kind == :call || (kind && is_spec)
      end
      found
    end

    # It is turned off at a return, because no other event of the same instruction can then meet freed hooks.
    def watch(code)
      number = @points.size
      point = TracePoint.new(:call, :b_call, :return, :b_return) do |event|
        guarded do
          owner.ran[number] = true
          rest(point, code, number) if event.event == :return || event.event == :b_return
        end
      end
      @points << point
      point.enable(target: code)
    end

    def rest(point, code, number)
      point.disable
      @resting << [point, code] unless @shared.ran.key?(number)
    end

    def wake
      until @resting.empty?
        point, code = @resting.pop
        point.enable(target: code) unless point.enabled?
      end
    end
  end

  is_supported = RUBY_ENGINE == 'ruby' && (RUBY_VERSION.split('.').map(&:to_i) <=> [2, 7]) >= 0
  if is_supported && ENV.key?('SMART_TESTS_TRACE_ROOT')
    require_relative 'rspec_trace_hooks'
    TRACER = Tracer.new
    Hooks.install
  end
end
