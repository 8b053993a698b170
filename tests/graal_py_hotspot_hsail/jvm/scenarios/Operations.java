// Terminal operations that the JDK finishes, from the values that a kernel has made.
import java.util.*;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.*;

public class Operations {
    static IntStream numbers() {
        return IntStream.range(-3, 6_000).parallel();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(numbers().mapToDouble(i -> 1.0 / (i + 3.5)).sum());
        System.out.println(numbers().filter(i -> i % 7 == 2).boxed().toList().hashCode());
        System.out.println(Arrays.hashCode(numbers().asLongStream().map(v -> v << 33).asDoubleStream().toArray()));
        System.out.println(numbers().unordered().boxed().mapToInt(i -> i % 1000).summaryStatistics());
        System.out.println(numbers().map(i -> i * 31 % 1009).sorted().limit(5).boxed().toList());
        List<String> words = numbers().mapToObj(Integer::toString).collect(Collectors.toCollection(ArrayList::new));
        System.out.println(words.parallelStream().filter(w -> w.length() < 2).reduce("", String::concat));
        System.out.println(new TreeSet<>(words).parallelStream().mapToInt(String::length).boxed().toList().hashCode());
        StringBuilder order = new StringBuilder();
        numbers().filter(i -> i % 3000 == 0).forEachOrdered(order::append);
        System.out.println(order);
        System.out.println(new ForkJoinPool(3).submit(() -> numbers().mapToDouble(i -> i * 0.1).average()).get());
        Object first = words.get(13);
        System.out.println(words.parallelStream().min(Comparator.comparing(w -> w.length() == 2 && w.charAt(0) != '-' ? 0 : 1)).get() == first);
        System.out.println(words.parallelStream().collect(Collectors.groupingBy(w -> w.charAt(0), Collectors.counting())));
        System.out.println(numbers().flatMap(i -> IntStream.range(0, i % 4)).boxed().toList().hashCode());
        long[] sums = LongStream.range(0, 1003).toArray();
        Arrays.parallelPrefix(sums, 2, 1000, (a, b) -> a + b);
        System.out.println(Arrays.hashCode(sums));
    }
}
