package java.smarttests;

import java.io.BufferedWriter;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Shares out facts, such as that a method ran, among the test classes, and writes the log of agent_log.h.
 *
 * <p>The framework's events are marks on the threads that run tests. Whatever happens on any thread between two marks
 * of one thread counts for the classes of both. So a class gets its set-up and its workers, and classes that run at the
 * same time get each other's facts too.
 */
final class Recorder {
  /** What has happened since a thread's last mark. */
  private static final class Stretch {
    final BitSet facts = new BitSet();
    Set<String> classes = Collections.emptySet();
  }

  private static final List<String> facts = new ArrayList<>();
  private static final Map<String, Integer> numbers = new HashMap<>();
  /** Stands for the use of a Spring context, which tests share, and for all that has built one. */
  static final int CONTEXT = numberOf("context");

  private static final BitSet recent = new BitSet();
  private static final BitSet ever = new BitSet();
  private static final BitSet forAll = new BitSet();
  private static final Map<Thread, Stretch> stretches = new IdentityHashMap<>();
  private static final Map<String, BitSet> tests = new LinkedHashMap<>();
  private static final Map<Integer, BitSet> setUps = new LinkedHashMap<>();
  private static final Map<Thread, List<Integer>> runningSetUps = new IdentityHashMap<>();
  private static File folder;
  private static File log;
  private static volatile boolean hasGivenUp;

  private Recorder() {}

  static synchronized void start(File logFolder) {
    folder = logFolder;
    Runtime.getRuntime().addShutdownHook(new Thread("smart-tests") {
      @Override
      public void run() {
        try {
          writeLog();
        } catch (Throwable trouble) {
          // The log lacks its last line, and so is not used.
        }
      }
    });
  }

  static void giveUp() {
    hasGivenUp = true;
  }

  static synchronized int numberOf(String fact) {
    Integer known = numbers.get(fact);
    if (known != null) return known;
    if (facts.size() == Probes.SEEN.length) {
      giveUp();
      return 0;
    }
    numbers.put(fact, facts.size());
    facts.add(fact);
    return facts.size() - 1;
  }

  static synchronized void note(int fact) {
    recent.set(fact);
    Probes.SEEN[fact] = true;
  }

  static synchronized void noteForAll(int fact) {
    forAll.set(fact);
  }

  /** Starts code that runs once for all tests, which `name` stands for. */
  static synchronized void startSetUp(int name) {
    handOut();
    if (!setUps.containsKey(name)) setUps.put(name, new BitSet());
    Thread thread = Thread.currentThread();
    if (!runningSetUps.containsKey(thread)) runningSetUps.put(thread, new ArrayList<Integer>());
    runningSetUps.get(thread).add(name);
  }

  static synchronized void endSetUp(int name) {
    handOut();
    List<Integer> running = runningSetUps.get(Thread.currentThread());
    if (running == null) return;
    running.remove(Integer.valueOf(name));
    if (running.isEmpty()) runningSetUps.remove(Thread.currentThread());
  }

  /** If `isEnd`, what follows on this thread does not count for these classes. */
  static synchronized void mark(Set<String> classes, boolean isEnd) throws IOException {
    if (classes.isEmpty()) return;
    handOut();
    if (log == null) {
      forAll.or(ever);
      createLog();
    }
    Thread thread = Thread.currentThread();
    // A set-up that has thrown has not told us of its end.
    runningSetUps.remove(thread);
    Stretch stretch = stretches.get(thread);
    if (stretch == null) {
      closeEndedThreads();
      stretch = new Stretch();
      // It is not known when this thread began to work for the classes.
      stretch.facts.or(ever);
      stretches.put(thread, stretch);
    }
    add(stretch.facts, stretch.classes);
    add(stretch.facts, classes);
    stretch.facts.clear();
    stretch.classes = isEnd ? Collections.<String>emptySet() : classes;
  }

  // The file is there from the first test on, so that a JVM which is killed leaves a sign of what is missing.
  private static void createLog() throws IOException {
    do {
      log = new File(folder, "agent." + System.nanoTime() + ".log");
    } while (!log.createNewFile());
  }

  private static void closeEndedThreads() {
    for (Iterator<Map.Entry<Thread, Stretch>> each = stretches.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Thread, Stretch> entry = each.next();
      if (entry.getKey().isAlive()) continue;
      add(entry.getValue().facts, entry.getValue().classes);
      each.remove();
    }
  }

  private static void add(BitSet happened, Set<String> classes) {
    for (String name : classes) {
      if (!tests.containsKey(name)) tests.put(name, new BitSet());
      tests.get(name).or(happened);
    }
  }

  private static void handOut() {
    for (int fact = recent.nextSetBit(0); fact >= 0; fact = recent.nextSetBit(fact + 1)) Probes.SEEN[fact] = false;
    ever.or(recent);
    for (Stretch stretch : stretches.values()) stretch.facts.or(recent);
    for (List<Integer> running : runningSetUps.values()) {
      for (Integer name : running) setUps.get(name).or(recent);
    }
    recent.clear();
  }

  private static synchronized void writeLog() throws IOException {
    if (log == null || hasGivenUp) return;
    handOut();
    for (Stretch stretch : stretches.values()) add(stretch.facts, stretch.classes);
    BitSet context = setUps.remove(CONTEXT);
    try (Writer out = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(log), StandardCharsets.UTF_8))) {
      for (String fact : facts) out.write(fact.replace('\n', ' ') + "\n");
      writeLine(out, "shared\t", forAll);
      for (Map.Entry<Integer, BitSet> each : setUps.entrySet())
        writeLine(out, "initialiser\t" + each.getKey(), each.getValue());
      for (Map.Entry<String, BitSet> each : tests.entrySet()) {
        if (context != null && each.getValue().get(CONTEXT)) each.getValue().or(context);
        writeLine(out, "test\t" + each.getKey().replace('\n', ' ').replace('\t', ' '), each.getValue());
      }
      out.write("finished\n");
    }
  }

  private static void writeLine(Writer out, String head, BitSet happened) throws IOException {
    out.write(head + "\t");
    for (int fact = happened.nextSetBit(0); fact >= 0; fact = happened.nextSetBit(fact + 1)) out.write(fact + " ");
    out.write("\n");
  }
}
