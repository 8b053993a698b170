// Launches from several threads into one array and one counter, while another thread writes beside them.
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

public class Threads {
    static class Shared {
        int byKernel, byThread;
        volatile boolean done;
    }

    public static void main(String[] args) throws InterruptedException {
        byte[] cells = new byte[400];
        Shared shared = new Shared();
        AtomicLong total = new AtomicLong();
        Thread writer = new Thread(() -> {
            for (int round = 1; !shared.done; round++) {
                shared.byThread = cells[3] = (byte) round;
                LockSupport.parkNanos(200_000);
                if (shared.byThread != (byte) round || cells[3] != (byte) round) System.out.println("overwritten");
            }
        });
        writer.start();
        Thread[] launchers = new Thread[3];
        for (int t = 0; t < launchers.length; t++) {
            int lane = t;
            launchers[t] = new Thread(() -> {
                for (int round = 0; round < 20; round++) {
                    IntStream.range(0, 100).parallel().forEach(i -> {
                        cells[4 * i + lane]++;
                        total.addAndGet(i);
                        if (i + lane == 0) shared.byKernel += shared.byThread > 1000 ? 0 : 1;
                    });
                }
            });
            launchers[t].start();
        }
        for (Thread launcher : launchers) launcher.join();
        shared.done = true;
        writer.join();
        cells[3] = 0;
        System.out.println(Arrays.hashCode(cells) + " " + total + " " + shared.byKernel);

        int[][] grid = new int[4][5];
        IntStream.range(0, 4).parallel().forEach(y -> IntStream.range(0, 5).parallel().forEach(x -> grid[y][x] += y * x));
        System.out.println(Arrays.deepToString(grid));
    }
}
