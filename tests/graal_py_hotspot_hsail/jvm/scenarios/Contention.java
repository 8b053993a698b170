// A thread takes tickets from the same counter as the kernel does. No ticket may be given twice.
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

public class Contention {
    static volatile boolean done;

    public static void main(String[] args) throws InterruptedException {
        AtomicInteger counter = new AtomicInteger();
        BitSet taken = new BitSet();
        Thread rival = new Thread(() -> {
            for (; !done; LockSupport.parkNanos(100_000)) taken.set(counter.getAndIncrement());
        });
        rival.start();
        int[] tickets = new int[500];
        IntStream.range(0, tickets.length).parallel().forEach(i -> tickets[i] = counter.getAndIncrement());
        done = true;
        rival.join();
        for (int ticket : tickets) taken.set(ticket);
        System.out.println(taken.cardinality() == counter.get());
    }
}
