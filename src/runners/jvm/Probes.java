package java.smarttests;

/** What the instrumented code calls. */
public final class Probes {
  /** The methods that Recorder has heard of since it last handed them out. */
  static final boolean[] SEEN = new boolean[1 << 20];

  private static final Hook[] HOOKS = Hook.values();
  private static final ThreadLocal<Boolean> IS_IN_HOOK = new ThreadLocal<>();

  private Probes() {}

  public static void run(int method) {
    if (!SEEN[method]) Recorder.note(method);
  }

  public static void startInitialiser(int name) {
    Recorder.startSetUp(name);
  }

  public static void endInitialiser(int name) {
    Recorder.endSetUp(name);
  }

  public static void hook(Object subject, int hook) {
    if (IS_IN_HOOK.get() != null) return;
    IS_IN_HOOK.set(true);
    try {
      HOOKS[hook].take(subject);
    } catch (Throwable trouble) {
      Recorder.giveUp();
    } finally {
      IS_IN_HOOK.set(null);
    }
  }
}
