// A thread updates the same variables as the kernels do. No update may be lost, nor a ticket given twice.
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

public class Contention {
    static volatile boolean done;
    static int rounds, guarded;

    static synchronized void bump() { guarded++; }

    public static void main(String[] args) throws InterruptedException {
        AtomicInteger counter = new AtomicInteger();
        AtomicIntegerArray bins = new AtomicIntegerArray(2);
        BitSet taken = new BitSet();
        Thread rival = new Thread(() -> {
            for (; !done; rounds++, LockSupport.parkNanos(500_000)) {
                taken.set(counter.getAndIncrement());
                bins.incrementAndGet(0);
                bump();
            }
        });
        rival.start();
        int[][] tickets = new int[100][10];
        for (int[] mine : tickets) {
            IntStream.range(0, 10).parallel().forEach(i -> mine[i] = counter.getAndIncrement());
            IntStream.range(0, 10).parallel().forEach(i -> bins.incrementAndGet(i % 2));
            IntStream.range(0, 10).parallel().forEach(i -> bump());
        }
        done = true;
        rival.join();
        for (int[] mine : tickets) for (int ticket : mine) taken.set(ticket);
        System.out.println((taken.cardinality() - rounds) + " " + (bins.get(0) - rounds) + " " + (guarded - rounds));
    }
}
