import graal_py.api.Atomic;
import graal_py.api.Range;
import graal_py.api.Work;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Uses Range.forEach in ways that must give the same output with the agent and without it. */
public class Launches {
    static final long[] TOTALS = new long[2];
    static volatile boolean isOver;

    public static void main(String[] args) throws InterruptedException {
        int[] out = new int[64];
        try {
            Range.of(8, 4).group(4, 2).forEach(id -> { // Throws.
                int[] shared = Work.groupInts(Work.localSize(0));
                Atomic.getAndAdd(shared, Work.localId(0), 100 / (id % 9 - 4));
                Work.barrier();
                out[id] = shared[Work.localId(1)];
            });
        } catch (ArithmeticException e) {
            System.out.println(e + " " + Arrays.toString(out));
        }
        Range.of(2).forEach(i -> Range.of(4).forEach(j -> out[4 * i + j] = i + Work.localId(0))); // Nests.
        System.out.println(Arrays.toString(out));
        try {
            IntStream.range(0, 100).parallel().forEach(i -> out[0] = Work.globalSize(0)); // Has no range.
        } catch (IllegalStateException e) {
            System.out.println("a stream has no work-items");
        }
        try {
            Range.of(8, 6).group(4, 4);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
        addBesideAnotherThread();
    }

    /** One array is an argument of the kernel, and the other lies in its heap. */
    static void addBesideAnotherThread() throws InterruptedException {
        int[] count = new int[1];
        Thread other = new Thread(() -> {
            for (int added = 1; ; added++) {
                Atomic.getAndAdd(count, 0, 1);
                Atomic.getAndAdd(TOTALS, 1, 1);
                java.util.concurrent.locks.LockSupport.parkNanos(20_000);
                if (isOver) {
                    Atomic.getAndAdd(count, 0, -added);
                    Atomic.getAndAdd(TOTALS, 1, -added);
                    return;
                }
            }
        });
        other.start();
        for (int round = 0; round < 30; round++) {
            Range.of(64).forEach(id -> { // Adds.
                Atomic.getAndAdd(count, 0, 1);
                Atomic.getAndAdd(TOTALS, id % 2, id);
            });
        }
        isOver = true;
        other.join();
        System.out.println(count[0] + " " + Arrays.toString(TOTALS));
    }
}
