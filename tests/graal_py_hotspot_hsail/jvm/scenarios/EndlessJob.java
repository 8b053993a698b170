// The program is told to end while a job runs that never would, and a shutdown hook has a stream of its own.
import java.util.stream.IntStream;

public class EndlessJob {
    static void spin(long[] out, long factor) {
        IntStream.range(0, 1).parallel().forEach(i -> {
            long x = 1;
            while (x != 0) x *= factor;
            out[0] = x;
        });
    }

    public static void main(String[] args) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(IntStream.range(0, 10).parallel().sum())));
        spin(new long[1], 2);
        new Thread(() -> spin(new long[1], 3)).start();
        Thread.sleep(500);
        if (args.length > 0) {
            ProcessHandle.current().children().forEach(child -> System.out.println(child.pid()));
            Runtime.getRuntime().halt(0);
        }
        System.exit(3);
    }
}
