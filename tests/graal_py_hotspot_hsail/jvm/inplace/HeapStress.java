import java.util.Arrays;
import java.util.stream.IntStream;

/** Launches a kernel that reads, makes and stores objects, while other threads force collections. */
public class HeapStress {
    static final int N = 96;

    static final class Cell {
        long value;
        Cell left;
        Object[] extras;

        Cell(long value) {
            this.value = value;
        }
    }

    static volatile Object litter;

    static void inBackground(long pause, Runnable task) {
        Thread thread = new Thread(() -> {
            while (true) {
                task.run();
                try {
                    Thread.sleep(pause);
                } catch (InterruptedException e) {
                    return;
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static void launch(Cell[] from, Cell[] to, long[] sums, int round) {
        IntStream.range(0, N).parallel().forEach(i -> {
            Cell source = from[(i + round) % N];
            Cell made = new Cell(source.value * 31 + i);
            made.extras = new Object[] {source.left, new int[] {round, i}};
            sums[i] = 0;
            for (int step = 0; step < 50 + i % 8 * 400; step++) { // It polls, with references alive.
                sums[i] += source.left.value ^ step;
            }
            to[i] = made;
            made.left = new Cell(sums[i]);
            source.extras = null;
        });
    }

    public static void main(String[] arguments) {
        int launches = Integer.parseInt(arguments[0]);
        Cell[] from = new Cell[N], to = new Cell[N];
        Arrays.setAll(from, Cell::new);
        for (Cell cell : from) {
            cell.left = new Cell(-cell.value);
        }
        launch(from, to, new long[N], 0); // The compiler need not compete with the collector.
        inBackground(1, () -> litter = new byte[256 << 10]);
        inBackground(150, System::gc);
        for (int round = 0; round < launches; round++) {
            long[] sums = new long[N];
            launch(from, to, sums, round);
            for (int i = 0; i < N; i++) {
                Cell source = from[(i + round) % N], made = to[i];
                long sum = 0;
                for (int step = 0; step < 50 + i % 8 * 400; step++) {
                    sum += source.left.value ^ step;
                }
                if (made.value != source.value * 31 + i || sums[i] != sum || made.left.value != sum || source.extras != null
                        || made.extras[0] != source.left || !Arrays.equals((int[]) made.extras[1], new int[] {round, i})) {
                    throw new AssertionError("item " + i + " of launch " + round);
                }
            }
            Cell[] spare = from;
            from = to;
            to = round % 16 == 0 ? new Cell[N] : spare;
        }
        long collections = java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(collector -> collector.getCollectionCount()).sum();
        System.out.println(launches + " launches, " + collections + " collections");
    }
}
