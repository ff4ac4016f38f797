package java.smarttests;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NetworkChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.zip.ZipEntry;

/** Notes what tests use outside their JVM: files, processes and servers. */
final class Surroundings {
  // These read a file once, and keep it for all later tests.
  private static final String[] KEEPERS = {
    "java.util.ResourceBundle", "java.util.ServiceLoader", "java.util.logging.", "ch.qos.logback.",
    "org.apache.log4j.", "org.apache.logging.", "org.slf4j.", "org.junit.platform.launcher.core.LauncherConfiguration"
  };
  // Surefire runs `ps` to watch over Maven, and Mockito starts a JVM to attach its agent. Gradle's worker connects to
  // its daemon.
  private static final String[] TOOLS = {
    "org.apache.maven.surefire.booter.PpidChecker", "org.apache.maven.surefire.booter.spi.",
    "net.bytebuddy.agent.ByteBuddyAgent", "org.gradle.internal.remote.internal.inet."
  };

  private static final Map<Object, Boolean> servers = Collections.synchronizedMap(new WeakHashMap<Object, Boolean>());

  private Surroundings() {}

  static void read(Object file) {
    String name = file instanceof File ? ((File) file).getPath() : file instanceof Path ? file.toString() : null;
    if (name == null || name.endsWith(".jar")) return;
    String path = new File(name).getAbsolutePath();
    if (path.startsWith(Instrumenter.root)) noteRead("file", path);
  }

  static void readEntry(Object entry) {
    String name = entry == null ? null : ((ZipEntry) entry).getName();
    if (name != null && (!name.endsWith(".class") || Instrumenter.isInOwnPackage(name))) noteRead("entry", name);
  }

  static void startProcess() {
    notePartial();
  }

  // The port may not be chosen yet, so it is asked for later.
  static void listen(Object server) {
    servers.put(server, true);
  }

  static void connect(Object address) throws IOException {
    if (!(address instanceof InetSocketAddress) || !isServedHere((InetSocketAddress) address)) notePartial();
  }

  private static boolean isServedHere(InetSocketAddress address) throws IOException {
    if (address.isUnresolved()) return false;
    if (!address.getAddress().isLoopbackAddress() && !address.getAddress().isAnyLocalAddress()) return false;
    List<Object> known;
    synchronized (servers) {
      known = new ArrayList<>(servers.keySet());
    }
    for (Object server : known) {
      SocketAddress own = addressOf(server);
      if (own instanceof InetSocketAddress && ((InetSocketAddress) own).getPort() == address.getPort()) return true;
    }
    return false;
  }

  // A closed server may only have looked for a free port, which another process has by now.
  private static SocketAddress addressOf(Object server) throws IOException {
    if (server instanceof ServerSocket)
      return ((ServerSocket) server).isClosed() ? null : ((ServerSocket) server).getLocalSocketAddress();
    try {
      return ((NetworkChannel) server).getLocalAddress();
    } catch (ClosedChannelException closed) {
      return null;
    }
  }

  // A class that is being loaded is followed by its methods. One that a scanner reads is data.
  private static void noteRead(String kind, String name) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    if (name.endsWith(".class") && (hasMethod(stack, "loadClass") || hasMethod(stack, "findClass"))) return;
    note(kind + "\t" + name, stack);
  }

  private static void notePartial() {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    if (!hasClass(stack, TOOLS)) note("partial", stack);
  }

  private static void note(String fact, StackTraceElement[] stack) {
    int number = Recorder.numberOf(fact);
    if (hasMethod(stack, "<clinit>") || hasClass(stack, KEEPERS)) {
      Recorder.noteForAll(number);
    } else {
      Recorder.note(number);
    }
  }

  private static boolean hasMethod(StackTraceElement[] stack, String name) {
    for (StackTraceElement frame : stack) {
      if (frame.getMethodName().equals(name)) return true;
    }
    return false;
  }

  private static boolean hasClass(StackTraceElement[] stack, String[] prefixes) {
    for (StackTraceElement frame : stack) {
      for (String prefix : prefixes) {
        if (frame.getClassName().startsWith(prefix)) return true;
      }
    }
    return false;
  }
}
