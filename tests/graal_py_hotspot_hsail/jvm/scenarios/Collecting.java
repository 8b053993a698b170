import static java.util.stream.Collectors.*;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.IntStream;

/** Collectors with several functions. With an argument, it says instead which of them have run in a kernel. */
public class Collecting {
    record Item(String name, int size) {}

    static final List<Item> ITEMS = IntStream.range(0, 3000).mapToObj(i -> new Item(i == 1234 ? null : "n" + i % 7, i)).toList();
    static final AtomicInteger CALLS = new AtomicInteger();

    static int onJvm() {
        return 0;
    }

    /** The test substitutes this for the method above. */
    static int inKernel() {
        return 1;
    }

    static <T> T collect(Collector<Item, ?, T> collector) {
        return ITEMS.parallelStream().collect(collector);
    }

    static int counted(Item item) {
        CALLS.incrementAndGet();
        return item.size;
    }

    static void print(Supplier<Object> job) {
        try {
            System.out.println(job.get());
        } catch (RuntimeException e) {
            System.out.println(e.getCause() == null ? e : e.getCause());
        }
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.out.println(collect(toMap(Function.identity(), item -> onJvm())).containsValue(1));
            System.out.println(collect(groupingBy(item -> 0, partitioningBy(item -> true, summingLong(item -> onJvm())))).get(0).get(true) > 0);
            System.out.println(collect(toMap(item -> onJvm(), item -> System.nanoTime(), (a, b) -> a)).containsKey(1));
            return;
        }
        print(() -> collect(toMap(Item::name, Collecting::counted, (a, b) -> 31 * a + b)).size() + " " + CALLS);
        print(() -> collect(groupingBy(item -> item.size % 3, partitioningBy(item -> item.size > 99, averagingDouble(item -> 1.0 / item.size)))));
        print(() -> collect(groupingBy(item -> item.size % 2, filtering(item -> item.name != null, summingInt(item -> item.name.length())))));
        print(() -> ITEMS.parallelStream().map(Item::size).filter(v -> v % 9 > 0).collect(groupingBy(v -> v % 4, mapping(v -> v * v, toList()))).hashCode());
        print(() -> collect(groupingBy(Item::name, summingInt(item -> 1 / (item.size - 1234)))));
        print(() -> collect(toMap(Item::size, Item::name)));
    }
}
