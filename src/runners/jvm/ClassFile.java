package java.smarttests;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Adds calls of Probes to the methods of a class file, as chapter 4 of the JVM's specification lays it out.
 *
 * <p>Code is only added before the first instruction and the last. Jumps are relative, so no instruction has to be
 * decoded, and only the tables of positions have to move.
 */
final class ClassFile {
  static final int NO_LOCAL = -1;

  // A switch is padded to a multiple of four bytes, which a call of this size keeps.
  private static final int CALL_SIZE = 8;
  private static final int NOP = 0x00;
  private static final int ACONST_NULL = 0x01;
  private static final int LDC_W = 0x13;
  private static final int ALOAD_0 = 0x2a;
  private static final int GOTO = 0xa7;
  private static final int RETURN = 0xb1;
  private static final int INVOKESTATIC = 0xb8;
  private static final int ACC_SYNTHETIC = 0x1000;

  /** A method that has code. */
  final class Method {
    final String name;
    final String descriptor;
    private final int attribute;
    private final int code;
    private final int codeLength;
    private final ByteArrayOutputStream first = new ByteArrayOutputStream();
    private final ByteArrayOutputStream last = new ByteArrayOutputStream();

    private Method(int start, int attribute) throws IOException {
      name = text(u2(start + 2));
      descriptor = text(u2(start + 4));
      this.attribute = attribute;
      code = attribute + 14;
      codeLength = u4(attribute + 10);
    }

    TreeSet<Integer> lines() throws IOException {
      TreeSet<Integer> lines = new TreeSet<>();
      for (int table : attributes(tables())) {
        if (!text(u2(table)).equals("LineNumberTable")) continue;
        for (int n = 0; n < u2(table + 6); n++) lines.add(u2(table + 10 + 4 * n));
      }
      return lines;
    }

    void callFirst(String probe, int number) throws IOException {
      first.write(NOP);
      writeCall(first, probe, "(I)V", number);
    }

    /** Also passes one of the first four local variables, which hold `this` and the parameters. */
    void callFirst(String probe, int local, int number) throws IOException {
      first.write(local == NO_LOCAL ? ACONST_NULL : ALOAD_0 + local);
      writeCall(first, probe, "(Ljava/lang/Object;I)V", number);
    }

    /** Does nothing unless the code ends in a plain return, and not in a jump whose last byte looks like one. */
    void callLast(String probe, int number) throws IOException {
      int end = code + codeLength;
      if (u1(end - 1) != RETURN || (codeLength >= 3 && u1(end - 3) == GOTO)) return;
      last.write(NOP);
      writeCall(last, probe, "(I)V", number);
    }

    private int tables() {
      return code + codeLength + 2 + 8 * u2(code + codeLength);
    }

    private byte[] changedCode() throws IOException {
      ByteArrayOutputStream result = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(result);
      int shift = first.size();
      out.writeShort(checked(u2(attribute + 6) + 2));
      out.writeShort(u2(attribute + 8));
      out.writeInt(checked(codeLength + shift + last.size()));
      first.writeTo(out);
      out.write(bytes, code, codeLength - 1);
      last.writeTo(out);
      out.write(u1(code + codeLength - 1));
      out.writeShort(u2(code + codeLength));
      for (int at = code + codeLength + 2; at < tables(); at += 8) {
        for (int n = 0; n < 6; n += 2) out.writeShort(u2(at + n) + shift);
        out.writeShort(u2(at + 6));
      }
      ByteArrayOutputStream kept = new ByteArrayOutputStream();
      int count = 0;
      for (int table : attributes(tables())) {
        byte[] moved = movedTable(table, shift);
        if (moved == null) continue;
        writeAttribute(new DataOutputStream(kept), u2(table), moved);
        count++;
      }
      out.writeShort(count);
      kept.writeTo(out);
      return result.toByteArray();
    }
  }

  final List<Method> methods = new ArrayList<>();
  final boolean isSynthetic;
  String sourceFile = "";
  /** Says from which other files a compiler has inlined code, in the format of JSR 45. */
  String sourceMap = "";

  private final byte[] bytes;
  private final int[] constants;
  private final int poolEnd;
  private final ByteArrayOutputStream addedBytes = new ByteArrayOutputStream();
  private final DataOutputStream added = new DataOutputStream(addedBytes);
  private final Map<String, Integer> probes = new HashMap<>();
  private int poolSize;

  ClassFile(byte[] bytes) throws IOException {
    this.bytes = bytes;
    poolSize = u2(8);
    constants = new int[poolSize];
    int at = 10;
    for (int n = 1; n < poolSize; n++) {
      constants[n] = at;
      int size = sizeOfConstant(at);
      if (u1(at) == 5 || u1(at) == 6) n++; // A long or a double takes two places.
      at += size;
    }
    poolEnd = at;
    isSynthetic = (u2(at) & ACC_SYNTHETIC) != 0;
    int afterFields = readMembers(at + 8 + 2 * u2(at + 6));
    for (int attribute : attributes(readMembers(afterFields))) {
      String name = text(u2(attribute));
      if (name.equals("SourceFile")) sourceFile = text(u2(attribute + 6));
      if (name.equals("SourceDebugExtension"))
        sourceMap = new String(bytes, attribute + 6, u4(attribute + 2), StandardCharsets.UTF_8);
    }
  }

  /** Throws if a method or the pool of constants would grow too large. */
  byte[] changedBytes() throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream(bytes.length * 5 / 4);
    DataOutputStream out = new DataOutputStream(result);
    out.write(bytes, 0, 8);
    out.writeShort(checked(poolSize));
    out.write(bytes, 10, poolEnd - 10);
    addedBytes.writeTo(out);
    int at = poolEnd;
    for (Method method : methods) {
      if (method.first.size() == 0) continue;
      out.write(bytes, at, method.attribute - at);
      writeAttribute(out, u2(method.attribute), method.changedCode());
      at = endOf(method.attribute);
    }
    out.write(bytes, at, bytes.length - at);
    return result.toByteArray();
  }

  private int sizeOfConstant(int at) throws IOException {
    switch (u1(at)) {
      case 1:
        return 3 + u2(at + 1);
      case 7: case 8: case 16: case 19: case 20:
        return 3;
      case 15:
        return 4;
      case 3: case 4: case 9: case 10: case 11: case 12: case 17: case 18:
        return 5;
      case 5: case 6:
        return 9;
      default:
        throw new IOException("unknown kind of constant");
    }
  }

  // Reads the fields or the methods, and returns where they end.
  private int readMembers(int start) throws IOException {
    int at = start + 2;
    for (int n = u2(start); n > 0; n--) {
      int member = at;
      at += 8;
      for (int attribute : attributes(member + 6)) {
        if (text(u2(attribute)).equals("Code")) methods.add(new Method(member, attribute));
        at = endOf(attribute);
      }
    }
    return at;
  }

  private int[] attributes(int start) {
    int[] places = new int[u2(start)];
    for (int n = 0; n < places.length; n++) places[n] = n == 0 ? start + 2 : endOf(places[n - 1]);
    return places;
  }

  private int endOf(int attribute) {
    return attribute + 6 + u4(attribute + 2);
  }

  // Gives null for a table that the JVM does not use, such as that of the annotations of local variables' types.
  private byte[] movedTable(int table, int shift) throws IOException {
    String name = text(u2(table));
    if (name.equals("StackMapTable")) return movedFrames(table + 6, shift);
    boolean hasLines = name.equals("LineNumberTable");
    if (!hasLines && !name.equals("LocalVariableTable") && !name.equals("LocalVariableTypeTable")) return null;
    byte[] moved = Arrays.copyOfRange(bytes, table + 6, endOf(table));
    for (int at = 2; at < moved.length; at += hasLines ? 4 : 10) {
      // The first line and the parameters still start at 0, where debuggers and frameworks look for them.
      boolean isAtStart = u2(table + 6 + at) == 0;
      if (isAtStart && hasLines) continue;
      int field = isAtStart ? at + 2 : at;
      int value = u2(table + 6 + field) + shift;
      moved[field] = (byte) (value >> 8);
      moved[field + 1] = (byte) value;
    }
    return moved;
  }

  // Each frame gives its distance from the one before, so only the first moves. It may need a longer form for that.
  private byte[] movedFrames(int start, int shift) throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(result);
    out.writeShort(u2(start));
    int at = start + 2;
    for (int n = 0; n < u2(start); n++) {
      int kind = u1(at++);
      int distance = kind < 128 ? kind % 64 : u2(at);
      if (kind < 128) {
        kind = kind < 64 ? 251 : 247;
      } else if (kind >= 247) {
        at += 2;
      } else {
        throw new IOException("unknown kind of frame");
      }
      out.write(kind);
      out.writeShort(n == 0 ? distance + shift : distance);
      if (kind == 247) at = copyTypes(at, 1, shift, out);
      if (kind > 251 && kind < 255) at = copyTypes(at, kind - 251, shift, out);
      for (int list = 0; kind == 255 && list < 2; list++) {
        out.writeShort(u2(at));
        at = copyTypes(at + 2, u2(at), shift, out);
      }
    }
    return result.toByteArray();
  }

  private int copyTypes(int at, int count, int shift, DataOutputStream out) throws IOException {
    for (; count > 0; count--) {
      int tag = u1(at++);
      out.write(tag);
      if (tag < 7) continue;
      // Tag 7 names a class. Tag 8 has the position of the instruction that made an object which is not initialised.
      out.writeShort(tag == 8 ? u2(at) + shift : u2(at));
      at += 2;
    }
    return at;
  }

  private void writeCall(ByteArrayOutputStream code, String probe, String descriptor, int number) throws IOException {
    if (!probes.containsKey(probe)) {
      int owner = addConstant(7, addText("java/smarttests/Probes"));
      probes.put(probe, addConstant(10, owner, addConstant(12, addText(probe), addText(descriptor))));
    }
    DataOutputStream out = new DataOutputStream(code);
    out.write(LDC_W);
    out.writeShort(addConstant(3, number >> 16, number));
    out.write(INVOKESTATIC);
    out.writeShort(probes.get(probe));
    while (code.size() % CALL_SIZE != 0) out.write(NOP);
  }

  private int addConstant(int tag, int... shorts) throws IOException {
    added.write(tag);
    for (int value : shorts) added.writeShort(value);
    return poolSize++;
  }

  private int addText(String text) throws IOException {
    added.write(1);
    added.writeUTF(text);
    return poolSize++;
  }

  private static void writeAttribute(DataOutputStream out, int name, byte[] content) throws IOException {
    out.writeShort(name);
    out.writeInt(content.length);
    out.write(content);
  }

  private static int checked(int size) throws IOException {
    if (size > 0xffff) throw new IOException("too large for a class file");
    return size;
  }

  private String text(int constant) throws IOException {
    int at = constants[constant] + 1;
    return new DataInputStream(new ByteArrayInputStream(bytes, at, 2 + u2(at))).readUTF();
  }

  private int u1(int at) {
    return bytes[at] & 0xff;
  }

  private int u2(int at) {
    return u1(at) << 8 | u1(at + 1);
  }

  private int u4(int at) {
    return u2(at) << 16 | u2(at + 2);
  }
}
