// Terminal operations that the JDK finishes, from the values that a kernel has made.
import java.util.*;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.*;

public class Terminals {
    static IntStream numbers() {
        return IntStream.range(-3, 20_000).parallel();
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
    }
}
