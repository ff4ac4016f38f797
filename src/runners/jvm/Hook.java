package java.smarttests;

/**
 * The methods of the JDK and of test frameworks that tell the tracer what goes on. A listener would have to be on the
 * tests' class path, and be compiled against their framework.
 *
 * <p>Each has the local variable that it passes, and the starts of its methods' full names.
 */
enum Hook {
  PLATFORM_START(1, "org/junit/platform/launcher/core/ExecutionListenerAdapter.executionStarted("),
  PLATFORM_END(1, "org/junit/platform/launcher/core/ExecutionListenerAdapter.executionFinished("),
  JUNIT4_CLASS_START(0, "org/junit/runners/ParentRunner.run("),
  JUNIT4_CASE(
      1,
      "org/junit/runner/notification/RunNotifier.fireTestStarted(",
      "org/junit/runner/notification/RunNotifier.fireTestFinished("),
  JUNIT4_CLASS_END(1, "org/junit/runner/notification/RunNotifier.fireTestSuiteFinished("),
  CONTEXT_USE(
      ClassFile.NO_LOCAL, "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate.loadContext("),
  CONTEXT_START(
      ClassFile.NO_LOCAL,
      "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate.loadContextIn"),
  CONTEXT_END(ClassFile.NO_LOCAL, "org/springframework/test/context/cache/DefaultContextCache.put("),
  READ(
      1,
      "java/io/FileInputStream.<init>(Ljava/io/File;",
      "java/io/RandomAccessFile.<init>(Ljava/io/File;",
      "sun/nio/fs/UnixFileSystemProvider.copy(",
      "sun/nio/fs/UnixFileSystemProvider.newAsynchronousFileChannel(",
      "sun/nio/fs/UnixFileSystemProvider.newByteChannel(",
      "sun/nio/fs/UnixFileSystemProvider.newDirectoryStream(",
      "sun/nio/fs/UnixFileSystemProvider.newFileChannel("),
  LIST(0, "java/io/File.list(", "java/io/File.listFiles("),
  READ_ENTRY(1, "java/util/zip/ZipFile.getInputStream("),
  START_PROCESS(ClassFile.NO_LOCAL, "java/lang/ProcessImpl.start("),
  LISTEN(
      0,
      "java/net/ServerSocket.bind(",
      "sun/nio/ch/AsynchronousServerSocketChannelImpl.bind(",
      "sun/nio/ch/ServerSocketChannelImpl.bind("),
  CONNECT(
      1,
      "java/net/Socket.connect(",
      "sun/nio/ch/SocketAdaptor.connect(",
      "sun/nio/ch/SocketChannelImpl.connect(",
      "sun/nio/ch/UnixAsynchronousSocketChannelImpl.implConnect(");

  final int local;
  final String[] methods;

  Hook(int local, String... methods) {
    this.local = local;
    this.methods = methods;
  }

  void take(Object subject) throws Exception {
    switch (this) {
      case PLATFORM_START:
      case PLATFORM_END:
        Recorder.mark(TestClasses.ofDescriptor(subject), this == PLATFORM_END);
        break;
      case JUNIT4_CLASS_START:
        Recorder.mark(TestClasses.ofRunner(subject), false);
        break;
      case JUNIT4_CASE:
      case JUNIT4_CLASS_END:
        Recorder.mark(TestClasses.ofDescription(subject), this == JUNIT4_CLASS_END);
        break;
      case CONTEXT_USE:
        Recorder.note(Recorder.CONTEXT);
        break;
      case CONTEXT_START:
        Recorder.startSetUp(Recorder.CONTEXT);
        break;
      case CONTEXT_END:
        Recorder.endSetUp(Recorder.CONTEXT);
        break;
      case READ:
      case LIST:
        Surroundings.read(subject);
        break;
      case READ_ENTRY:
        Surroundings.readEntry(subject);
        break;
      case START_PROCESS:
        Surroundings.startProcess();
        break;
      case LISTEN:
        Surroundings.listen(subject);
        break;
      case CONNECT:
        Surroundings.connect(subject);
        break;
    }
  }
}
