package java.smarttests;

import java.lang.instrument.Instrumentation;

/**
 * Starts the tracer in a JVM that runs tests. See tracer.h.
 *
 * <p>The package lies below `java`, since every class loader leaves such classes to the boot loader. So the probes are
 * found even by code that OSGi or a mocking library has loaded.
 */
public final class TraceAgent {
  private TraceAgent() {}

  // This class is marked as one of Java 6, so it must use nothing newer. A JVM that is too old for the others then runs
  // its tests untraced.
  public static void premain(String folder, Instrumentation instrumentation) {
    try {
      Instrumenter.start(folder, instrumentation);
    } catch (Throwable trouble) {
      // The hook that writes the log is added last, so there will be none.
    }
  }
}
