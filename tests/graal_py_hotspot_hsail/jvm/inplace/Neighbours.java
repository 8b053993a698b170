import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Work-items that run until other threads tell them to stop, while those need collections. */
public class Neighbours {
    static volatile boolean isOver;
    static volatile byte[] litter;

    static void spin(AtomicInteger begun, long[] turns) {
        IntStream.range(0, 1).parallel().forEach(i -> {
            begun.incrementAndGet();
            while (!isOver) {
                turns[i]++;
            }
        });
    }

    public static void main(String[] arguments) throws Exception {
        AtomicInteger begun = new AtomicInteger();
        ForkJoinPool pool = new ForkJoinPool(2);
        var first = pool.submit(() -> spin(begun, new long[1]));
        var second = pool.submit(() -> spin(begun, new long[1]));
        while (begun.get() < 2) { // Both launches are under way at once, and share the counter with us.
            Thread.sleep(1);
        }
        for (int round = 0; round < 2000; round++) { // This is several times the heap.
            litter = new byte[256 << 10];
        }
        System.gc();
        isOver = true;
        first.get();
        second.get();
        System.out.println("each began " + begun.get() / 2 + " time");

        isOver = false;
        pool.execute(() -> spin(begun, new long[1]));
        while (begun.get() < 3) {
            Thread.sleep(1);
        }
        System.exit(7); // The last one never ends.
    }
}
