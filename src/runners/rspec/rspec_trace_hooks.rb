# Tells the tracer which files are read, and when code may run where it cannot follow.
#
# A TracePoint cannot see the arguments of a method written in C, so those methods are wrapped. They are replaced in
# place, because a prepended module clashes with libraries that alias them and with `any_instance` of RSpec's mocks.

module SmartTestsTracer
  module Hooks
    # A server on any other port may be running the project's code.
    DATABASE_PORTS = [1433, 3306, 5432, 5672, 6379, 9200, 11_211, 27_017].freeze
    PLUMBING = ['<internal:', "#{__dir__}/", *(RbConfig::CONFIG['rubylibdir'] if defined?(RbConfig))].freeze
    # These look at the project's sources in order to find, load or measure them.
    TOOLS = %r{/(rspec/(core|support)|simplecov|bootsnap|zeitwerk|bundler|rubygems)(/|\.rb)|\.gemspec\z}.freeze
    GLOB = Dir.method(:glob)

    class << self
      def install
        wrap(IO.singleton_class, :read, %i[read binread readlines foreach sysopen copy_stream])
        wrap(File, :read, %i[initialize])
        wrap(Dir.singleton_class, :list, %i[children each_child entries foreach open])
        wrap(Dir.singleton_class, :glob, %i[glob []])
        [Kernel, Kernel.singleton_class].each do |owner|
          wrap(owner, :read, %i[open])
          wrap(owner, :leave, %i[system spawn fork `])
        end
        wrap(Process.singleton_class, :leave, %i[spawn fork])
        wrap(IO.singleton_class, :leave, %i[popen])
        wrap(Ractor.singleton_class, :leave, %i[new]) if defined?(Ractor)
        @later = %i[Socket PTY]
      end

      # Wraps the libraries that have been loaded meanwhile, and says whether there were any.
      def catch_up
        loaded, @later = @later.partition { |name| Object.const_defined?(name) && !Object.autoload?(name) }
        wrap(PTY.singleton_class, :leave, %i[spawn getpty]) if loaded.include?(:PTY)
        if loaded.include?(:Socket)
          [TCPSocket, UNIXSocket].each { |owner| wrap(owner, :connect, %i[initialize]) }
          wrap(Socket, :connect, %i[connect connect_nonblock])
        end
        !loaded.empty?
      end

      def note(kind, arguments)
        TRACER.guarded { __send__(kind, *arguments) }
      rescue StandardError
        # Another Ractor cannot reach the tracer, and whoever has started it is partial already.
        nil
      end

      private

      def wrap(owner, kind, names)
        names.each do |name|
          is_private = owner.private_method_defined?(name)
          next unless is_private || owner.method_defined?(name)

          original = "smart_tests_original_#{@wrapped = (@wrapped ||= 0) + 1}"
          owner.class_eval(<<~RUBY, __FILE__, __LINE__ + 1)
            alias_method :#{original}, #{name.inspect}
            private :#{original}
            def #{name}(*arguments, &block)
              ::SmartTestsTracer::Hooks.note(:#{kind}, arguments)
              #{original}(*arguments, &block)
            end
            ruby2_keywords #{name.inspect}
            private #{name.inspect} if #{is_private}
          RUBY
        end
      end

      def text_of(path)
        path.to_s if String === path || (defined?(::Pathname) && ::Pathname === path)
      end

      def calling_file
        caller_locations.find { |at| at.path && !at.path.start_with?(*PLUMBING) }&.path.to_s
      end

      def read(path = nil, *)
        return unless (name = text_of(path))
        return leave if name.start_with?('|')

        file = SmartTestsTracer.in_repository(name)
        add_reads([file], file.end_with?('.rb')) if file
      end

      def list(path = nil, *)
        folder = text_of(path) && SmartTestsTracer.in_repository(text_of(path))
        add_reads([folder], true) if folder
      end

      def glob(*arguments)
        base = Hash === arguments.last && text_of(arguments.last[:base])
        arguments.flatten.filter_map { |each| text_of(each) }.each do |pattern|
          pattern = "#{base}/#{pattern}" if base && !pattern.start_with?('/')
          start = pattern[%r{\A[^*?\[\{]*/}] || ''
          folder = SmartTestsTracer.in_repository("#{start}.")
          next if !folder || TOOLS.match?(calling_file)

          below = pattern[start.size..-1].include?('/') ? GLOB.call('**/', base: folder) : []
          add_reads([folder, *below.map { |each| "#{folder}/#{each}".sub(%r{/+\z}, '') }], true)
        end
      end

      # A gem may keep what it has read for later examples, as is usual for templates, translations and fixtures.
      def add_reads(paths, may_be_source)
        reader = calling_file
        return if may_be_source && TOOLS.match?(reader)

        trace = SmartTestsTracer.in_repository(reader) ? TRACER.owner : TRACER.shared
        paths.each { |path| trace.read[path] = true }
      end

      def connect(address = nil, port = nil, *)
        address = address.to_sockaddr if Addrinfo === address
        if String === address && !(Integer === port) && address.include?("\0")
          port = Addrinfo.new(address).then { |info| info.ip_port if info.ip? }
        end
        leave unless DATABASE_PORTS.include?(port)
      end

      # Gems and gemspecs run programs such as `git` and `uname` as they load, which do not serve the examples.
      def leave(*)
        trace = TRACER.owner
        starter = calling_file
        is_own = SmartTestsTracer.in_repository(starter) && !TOOLS.match?(starter)
        is_loading = trace.equal?(TRACER.shared) && caller_locations.none? { |at| at.base_label == 'run_suite_hooks' }
        trace.partial = true if is_own || !is_loading
      end
    end
  end
end
