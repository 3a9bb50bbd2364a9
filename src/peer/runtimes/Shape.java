import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import jdk.internal.misc.Unsafe;

/**
 * How an object of some size and slot count is laid out. Most are instances of a generated class
 * with a field for each slot and data fields for the rest, which is what HotSpot marks fastest.
 */
final class Shape {
  static final String CLASS_PREFIX = "GraysetObject";

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  /** An object with more slots is an array, which HotSpot can split between workers. */
  private static final int MAX_FIELDS = 64;
  /** Sizes are exact up to here. Larger ones are rounded, or there would be a class for each. */
  private static final int EXACT_BYTES = 256;
  /** A class has a limited number of fields. */
  private static final int MAX_INSTANCE_BYTES = 1 << 16;
  /** An array's header is an instance's and a length. */
  private static final long HEADER_BYTES = Unsafe.ARRAY_INT_BASE_OFFSET - 4;
  private static final int SLOT_BYTES = Unsafe.ARRAY_OBJECT_INDEX_SCALE;

  private static final Loader LOADER = new Loader();
  private static final Class<?>[] BASES = new Class<?>[MAX_FIELDS + 1];
  /** By words, then slots. A map would box its keys, and leave them between the objects. */
  private static final Shape[][] SHAPES = new Shape[MAX_INSTANCE_BYTES / 8 + 1][];

  private final Class<?> type;
  private final long[] offsets;

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] file) {
      return defineClass(null, file, 0, file.length);
    }
  }

  /** Slots go in a superclass. In one class they would follow the data, far from the header. */
  private Shape(int bytes, int slots) throws IOException {
    String base = CLASS_PREFIX + slots;
    if (BASES[slots] == null) {
      byte[] file = classFile(base, "java/lang/Object", "Ljava/lang/Object;", slots);
      BASES[slots] = LOADER.define(file);
    }
    int dataBytes = (int) Math.max(0, bytes - HEADER_BYTES - slots * SLOT_BYTES);
    type = LOADER.define(classFile(base + "in" + bytes, base, "I", dataBytes / 4));
    offsets = new long[slots];
    for (int slot = 0; slot < slots; slot++) {
      offsets[slot] = UNSAFE.objectFieldOffset(BASES[slots], "f" + slot);
    }
  }

  /** A class of fields alone, all of one type. It needs no constructor, as none is called. */
  private static byte[] classFile(String name, String parent, String fieldType, int fields)
      throws IOException {
    final int utf8 = 1, classEntry = 7, version = 52, publicClass = 0x21;
    String[] texts = {name, parent, "java/lang/Cloneable", fieldType};
    int typeText = texts.length, firstClass = typeText + 1, firstName = firstClass + 3;
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.writeInt(0xCAFEBABE);
    out.writeInt(version);
    out.writeShort(firstName + fields);
    for (String text : texts) {
      out.writeByte(utf8);
      out.writeUTF(text);
    }
    for (int text = 1; text <= 3; text++) {
      out.writeByte(classEntry);
      out.writeShort(text);
    }
    for (int field = 0; field < fields; field++) {
      out.writeByte(utf8);
      out.writeUTF("f" + field);
    }
    // This class, its superclass, one interface, and the number of fields.
    writeShorts(out, publicClass, firstClass, firstClass + 1, 1, firstClass + 2, fields);
    for (int field = 0; field < fields; field++) {
      writeShorts(out, 0, firstName + field, typeText, 0);
    }
    writeShorts(out, 0, 0); // no methods, no attributes
    return bytes.toByteArray();
  }

  private static void writeShorts(DataOutputStream out, int... values) throws IOException {
    for (int value : values) {
      out.writeShort(value);
    }
  }

  /** Defines the class if it is new. Null for an object that is an array. */
  static Shape of(int size, int slots) throws IOException {
    if (slots > MAX_FIELDS) {
      return null;
    }
    int bytes = (int) Math.min(Integer.toUnsignedLong(size), MAX_INSTANCE_BYTES);
    bytes = (Math.max(bytes, 8 + 8 * slots) + 7) & -8;
    if (bytes > EXACT_BYTES) {
      int step = Integer.highestOneBit(bytes) / 8;
      bytes = (bytes + step / 2) / step * step;
    }
    if (SHAPES[bytes / 8] == null) {
      SHAPES[bytes / 8] = new Shape[MAX_FIELDS + 1];
    }
    Shape[] bySlots = SHAPES[bytes / 8];
    if (bySlots[slots] == null) {
      bySlots[slots] = new Shape(bytes, slots);
    }
    return bySlots[slots];
  }

  /** Arrays are of a type that the JDK does not use, so that a histogram tells them apart. */
  static Object allocate(int size, int slots) throws IOException, InstantiationException {
    Shape shape = of(size, slots);
    return shape != null ? UNSAFE.allocateInstance(shape.type) : new Cloneable[slots];
  }

  /** Stores into a slot of an object of this shape, or of an array when the shape is null. */
  static void store(Shape shape, Object object, int slot, Object target) {
    long offset =
        shape != null
            ? shape.offsets[slot]
            : Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) slot * SLOT_BYTES;
    UNSAFE.putReference(object, offset, target);
  }
}
