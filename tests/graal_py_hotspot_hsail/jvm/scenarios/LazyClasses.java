// A class is initialised only if a work-item gets to it, and no work is done twice for that.
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

public class LazyClasses {
    static int setting = 1;

    static class Early {
        static final int VALUE = announce("early");
    }

    static class Late {
        static int value = announce("late");
    }

    static class Later extends Late {}

    static class Step {
        static final int SIZE = announce("step");
    }

    interface Maker {
        int UNIT = announce("maker");

        int make();

        default void other() {}
    }

    static class Slow {
        static int value = 1;
        static final Thread OTHER = new Thread(LazyClasses::report);

        static {
            read();
            OTHER.start();
            LockSupport.parkNanos(300_000_000);
            value = 2;
        }
    }

    static int read() {
        return IntStream.range(0, 1).parallel().map(i -> Slow.value).sum();
    }

    static void report() {
        System.out.println("another thread reads " + read());
    }

    static int announce(String name) {
        System.out.println(name + " is initialised");
        return setting;
    }

    public static void main(String[] args) throws InterruptedException {
        int[] out = new int[6];
        for (int size = 4; size <= 6; size++, setting *= 10) {
            IntStream.range(0, size).parallel().forEach(i -> {
                out[i] += 1000;
                out[i] += i < 5 ? Early.VALUE : new Later().value;
            });
            System.out.println(Arrays.stream(out).parallel().boxed().toList()); // No reason to stop.
        }
        System.out.println(IntStream.range(0, 3).parallel().map(i -> ((Maker) () -> i).make()).sum());
        AtomicBoolean lock = new AtomicBoolean();
        IntStream.range(0, 20).parallel().forEach(i -> {
            while (!lock.compareAndSet(false, true)) {}
            out[0] += Step.SIZE;
            lock.set(false);
        });
        System.out.println(out[0]);
        Slow.OTHER.join();
    }
}
