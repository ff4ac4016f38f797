package java.smarttests;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Asks JUnit's objects which test classes they belong to. The boot loader can reach JUnit only by reflection. */
final class TestClasses {
  private static final String DESCRIPTOR = "org.junit.platform.engine.TestDescriptor";
  private static final String CLASS_SOURCE = "org.junit.platform.engine.support.descriptor.ClassSource";

  private TestClasses() {}

  // The classes around it count too, since a nested class may be inherited, and a suite may hold tests of no class.
  static Set<String> ofDescriptor(Object descriptor) throws ReflectiveOperationException {
    Set<String> names = new HashSet<>();
    for (Object at = descriptor; at != null; at = ((Optional<?>) get(at, DESCRIPTOR, "getParent")).orElse(null)) {
      Object source = ((Optional<?>) get(at, DESCRIPTOR, "getSource")).orElse(null);
      if (source != null && source.getClass().getName().equals(CLASS_SOURCE))
        names.add((String) get(source, CLASS_SOURCE, "getClassName"));
    }
    return names;
  }

  static Set<String> ofRunner(Object runner) throws ReflectiveOperationException {
    return ofDescription(get(runner, "org.junit.runner.Runner", "getDescription"));
  }

  static Set<String> ofDescription(Object description) throws ReflectiveOperationException {
    Set<String> names = new HashSet<>();
    if (description != null) names.add((String) get(description, "org.junit.runner.Description", "getClassName"));
    return names;
  }

  // The object's own class may be hidden, so the method is taken from a public type.
  private static Object get(Object object, String type, String method) throws ReflectiveOperationException {
    return supertype(object.getClass(), type).getMethod(method).invoke(object);
  }

  private static Class<?> supertype(Class<?> type, String name) {
    if (type == null || type.getName().equals(name)) return type;
    for (Class<?> each : type.getInterfaces()) {
      Class<?> found = supertype(each, name);
      if (found != null) return found;
    }
    return supertype(type.getSuperclass(), name);
  }
}
