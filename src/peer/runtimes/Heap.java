import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Builds the graph from Java objects. */
final class Heap implements AutoCloseable {
  private static final int NULL_TARGET = -1;
  private static final int HEADER_BYTES = 32;

  /** Static, so that the collector sees them until they are set to null, and no longer. */
  static Object[] objects, roots;

  private final RandomAccessFile file;
  private final int objectCount, rootCount;
  private final long slotCount;

  /** Reads the file's 32-bit numbers in order, from some index on. */
  private final class Numbers {
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private long position;

    Numbers(long index) {
      position = HEADER_BYTES + 4 * index;
      buffer.limit(0);
    }

    int next() throws IOException {
      if (!buffer.hasRemaining()) {
        int bytes = (int) Math.min(buffer.capacity(), file.length() - position);
        file.seek(position);
        file.readFully(buffer.array(), 0, bytes);
        buffer.clear().limit(bytes);
        position += bytes;
      }
      return buffer.getInt();
    }
  }

  Heap(String path) throws IOException {
    file = new RandomAccessFile(path, "r");
    file.seek(8);
    objectCount = Math.toIntExact(Long.reverseBytes(file.readLong()));
    slotCount = Long.reverseBytes(file.readLong());
    rootCount = Math.toIntExact(Long.reverseBytes(file.readLong()));
  }

  void defineClasses() throws IOException {
    Numbers sizes = new Numbers(0), slots = new Numbers(objectCount);
    for (int i = 0; i < objectCount; i++) {
      Shape.of(sizes.next(), slots.next());
    }
  }

  void build() throws IOException, InstantiationException {
    objects = new Object[objectCount];
    roots = new Object[rootCount];
    allocate();
    link();
    Numbers indices = new Numbers(2L * objectCount + slotCount);
    for (int i = 0; i < rootCount; i++) {
      roots[i] = objects[indices.next()];
    }
  }

  private void allocate() throws IOException, InstantiationException {
    Numbers sizes = new Numbers(0), slots = new Numbers(objectCount);
    for (int i = 0; i < objectCount; i++) {
      objects[i] = Shape.allocate(sizes.next(), slots.next());
    }
  }

  private void link() throws IOException {
    Numbers sizes = new Numbers(0), counts = new Numbers(objectCount);
    Numbers targets = new Numbers(2L * objectCount);
    for (Object object : objects) {
      int slots = counts.next();
      Shape shape = Shape.of(sizes.next(), slots);
      for (int slot = 0; slot < slots; slot++) {
        int target = targets.next();
        if (target != NULL_TARGET) {
          Shape.store(shape, object, slot, objects[target]);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
