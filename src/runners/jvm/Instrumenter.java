package java.smarttests;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Puts probes into the repository's classes as they are loaded, and hooks into the methods that Hook names. */
final class Instrumenter implements ClassFileTransformer {
  // Libraries make such classes at run time, in the package of the class that they stand in for.
  private static final String[] PROXIES = {
    "/$Proxy", "$MockitoMock$", "$ByteBuddy$", "$HibernateProxy", "CGLIB$$", "$$Enhancer"
  };

  static String root;
  private static Set<String> packages;
  private final Set<String> hookedClasses = new HashSet<>();

  static void start(String folder, Instrumentation instrumentation) throws Exception {
    List<String> settings = Files.readAllLines(new File(folder, "settings").toPath());
    root = settings.get(0);
    packages = new HashSet<>(settings.subList(1, settings.size()));
    // A hook that had to load these might call itself while it does so.
    for (String name : new String[] {"Probes", "Recorder", "Surroundings", "Hook$1", "ClassFile$Method"})
      Class.forName("java.smarttests." + name);
    Instrumenter instrumenter = new Instrumenter();
    // A transformer that can retransform runs after those that cannot. JaCoCo's is one of those, and must get the bytes
    // of the class file, since its report finds a class by their checksum.
    instrumentation.addTransformer(instrumenter, true);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> each : instrumentation.getAllLoadedClasses()) {
      if (instrumenter.hookedClasses.contains(each.getName().replace('.', '/'))) loaded.add(each);
    }
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    Recorder.start(new File(folder));
  }

  static boolean isInOwnPackage(String name) {
    return packages.contains(name.substring(0, name.lastIndexOf('/') + 1));
  }

  private Instrumenter() {
    for (Hook hook : Hook.values()) {
      for (String method : hook.methods) hookedClasses.add(method.substring(0, method.indexOf('.')));
    }
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (name == null) return null;
    boolean isHooked = hookedClasses.contains(name);
    try {
      boolean isOwn = loader != null && (isInOwnPackage(name) || isBuiltHere(domain)) && !isProxy("/" + name);
      if (!isOwn && !isHooked) return null;
      ClassFile file = new ClassFile(bytes);
      if (isHooked) addHooks(name, file);
      if (isOwn) addProbes(name, file);
      return file.changedBytes();
    } catch (Throwable trouble) {
      if (isHooked) Recorder.giveUp();
      // Any test may use the class unseen.
      Recorder.noteForAll(Recorder.numberOf("entry\t" + name + ".class"));
      return null;
    }
  }

  // This finds generated classes in packages of their own.
  private static boolean isBuiltHere(ProtectionDomain domain) throws URISyntaxException {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location == null || !location.getProtocol().equals("file")) return false;
    String path = location.getPath().contains("%") ? location.toURI().getPath() : location.getPath();
    return path.startsWith(root + "/") && (path.endsWith("/") || path.matches(".*/(target|build/libs)/[^/]*"));
  }

  private static boolean isProxy(String name) {
    for (String sign : PROXIES) {
      if (name.contains(sign)) return true;
    }
    return false;
  }

  private static void addHooks(String name, ClassFile file) throws IOException {
    for (ClassFile.Method method : file.methods) {
      String fullName = name + "." + method.name + method.descriptor;
      for (Hook hook : Hook.values()) {
        for (String start : hook.methods) {
          if (fullName.startsWith(start)) method.callFirst("hook", hook.local, hook.ordinal());
        }
      }
    }
  }

  private static void addProbes(String name, ClassFile file) throws IOException {
    String sourceMap = file.sourceMap.replace('\t', ' ').replace('\n', '|');
    boolean hasLines = false;
    for (ClassFile.Method method : file.methods) hasLines = hasLines || !method.lines().isEmpty();
    int owner = Recorder.numberOf("class\t" + name + "\t" + file.sourceFile + "\t" + hasLines + "\t" + sourceMap);
    for (ClassFile.Method method : file.methods) {
      // A synthetic class's initialiser only makes the table for a switch over an enum.
      if (method.name.equals("<clinit>") && !file.isSynthetic) {
        method.callFirst("startInitialiser", owner);
        method.callLast("endInitialiser", owner);
      }
      StringBuilder fact = new StringBuilder("method\t").append(owner).append('\t');
      for (int line : method.lines()) fact.append(line).append(' ');
      method.callFirst("run", Recorder.numberOf(fact.toString()));
    }
  }
}
