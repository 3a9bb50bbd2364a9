import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The graph inside HotSpot, timed from the log of its full collections. grayset-peer chooses the
 * collector and sends the log to descriptor 3.
 */
final class Peer {
  private static final int EMPTY_CYCLES = 3;
  /** The first moves the objects to the old generation, and the second warms up marking there. */
  private static final int WARM_UPS = 2;

  private record Cycle(long markNanoseconds, int threads) {}

  private static List<Cycle> readLog() throws IOException {
    Pattern workers = Pattern.compile("[Uu]sing (\\d+) (?:out of \\d+ )?workers");
    Pattern mark = Pattern.compile("(?:Marking Phase|Mark live objects) (\\d+)[.,](\\d{3})ms");
    List<Cycle> cycles = new ArrayList<>();
    int threads = 1;
    for (String line : Files.readAllLines(Path.of("/proc/self/fd/3"))) {
      if (line.contains("Pause ") && !line.contains("System.gc()")) {
        throw new IllegalStateException("an unplanned collection moved the objects: " + line);
      }
      Matcher match = workers.matcher(line);
      if (match.find()) {
        threads = Integer.parseInt(match.group(1));
      }
      match = mark.matcher(line);
      if (match.find()) {
        cycles.add(new Cycle(1000 * Long.parseLong(match.group(1) + match.group(2)), threads));
      }
    }
    return cycles;
  }

  /** Objects of the graph's classes that are in the heap now. Collects nothing. */
  private static long countObjects() throws JMException {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[] {"-all"}},
                new String[] {String[].class.getName()});
    String names = Shape.CLASS_PREFIX + "|\\[Ljava.lang.Cloneable;";
    Matcher row = Pattern.compile(": +(\\d+) +\\d+ +(?:" + names + ")").matcher((String) histogram);
    long count = 0;
    while (row.find()) {
      count += Long.parseLong(row.group(1));
    }
    return count;
  }

  private static void collect(int times) {
    for (int i = 0; i < times; i++) {
      System.gc();
    }
  }

  public static void main(String[] arguments) throws Exception {
    int timed = Integer.parseInt(System.getenv("GRAYSET_CYCLES"));
    try (Heap heap = new Heap(System.getenv("GRAYSET_GRAPH"))) {
      heap.defineClasses();
      collect(1 + EMPTY_CYCLES);
      heap.build();
    }
    if (System.getenv("GRAYSET_GARBAGE").equals("0")) {
      Heap.objects = null;
    }
    collect(WARM_UPS);
    Heap.objects = null;
    collect(timed);

    long live = countObjects();
    List<Cycle> cycles = readLog();
    if (cycles.size() != 1 + EMPTY_CYCLES + WARM_UPS + timed) {
      throw new IllegalStateException("the log lacks a mark phase for each System.gc()");
    }

    for (Cycle cycle : cycles.subList(1, 1 + EMPTY_CYCLES)) {
      System.out.println("empty " + cycle.markNanoseconds());
    }
    for (Cycle cycle : cycles.subList(cycles.size() - timed, cycles.size())) {
      System.out.println("cycle " + cycle.markNanoseconds() + " " + cycle.threads());
    }
    System.out.println("live " + live);
  }
}
