// What a program could see of an agent: threads, opened packages, a child process, and items kept apart.
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Unnoticed {
    public static void main(String[] args) throws Exception {
        System.out.println(Thread.activeCount());
        CountDownLatch ready = new CountDownLatch(8);
        new ForkJoinPool(8).submit(() -> IntStream.range(0, 8).parallel().forEach(i -> {
            ready.countDown();
            while (ready.getCount() > 0) Thread.yield();
        })).get();
        for (String name : List.of("jdk.internal.misc", "jdk.internal.org.objectweb.asm", "sun.nio.ch")) {
            System.out.println(Object.class.getModule().isExported(name, Unnoticed.class.getModule()));
        }
        System.out.println(new TreeMap<>(System.getenv()).hashCode() + " " + System.getProperty("sun.jnu.encoding"));
    }
}
