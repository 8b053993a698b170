// Each kind of source, stage and terminal operation that is offloaded.
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

public class Sources {
    public static void main(String[] args) {
        int[] seen = new int[8];
        IntConsumer mark = (IntConsumer & java.io.Serializable) i -> seen[i & 7] += i;
        Arrays.stream(new int[] {0, 1, 2, 3, 4}, 1, 4).parallel().forEach(mark);
        IntStream kept = IntStream.rangeClosed(Integer.MAX_VALUE - 2, Integer.MAX_VALUE).parallel();
        kept.forEach(mark);
        try {
            kept.forEach(mark);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
        Arrays.stream(new double[] {0.5, 4.5}).parallel().forEach(d -> seen[(int) d]--);
        new LinkedList<>(List.of("a", "bb", "ccc")).parallelStream()
                .filter(s -> !s.equals("bb")).mapToInt(String::length).forEach(mark);
        Arrays.stream(new String[] {null, "abcd", null}, 1, 2).parallel().forEach(s -> seen[s.length()] *= 5);
        System.out.println(Arrays.toString(seen));

        System.out.println(LongStream.range(1L << 40, (1L << 40) + 70_000).parallel().map(v -> v * v).sum());
        System.out.println(IntStream.range(-5, 70_000).parallel().mapToLong(i -> -7L * i).filter(v -> v % 2 != 0).min());
        System.out.println(IntStream.range(0, 50).parallel().takeWhile(i -> i < 30).map(i -> 3 * i).asLongStream().max());
        System.out.println(IntStream.iterate(1, i -> 3 * i).parallel().limit(9).boxed().mapToInt(i -> -i).sum());
        System.out.println(IntStream.range(3, 3).parallel().max());
        System.out.println(IntStream.range(0, 9).parallel().map(i -> 1 / (i - 4)).count()); // The map never runs.

        Object[] names = new String[3];
        try {
            Arrays.parallelSetAll(names, i -> i == 1 ? new int[0] : "name");
        } catch (ArrayStoreException e) {
            System.out.println("not stored");
        }
    }
}
