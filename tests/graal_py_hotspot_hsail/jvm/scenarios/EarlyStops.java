// A kernel runs ahead of a stream that stops early, and what it meets there must not show.
import java.util.Arrays;
import java.util.stream.*;

public class EarlyStops {
    public static void main(String[] args) {
        int[] divisors = IntStream.range(0, 4000).map(i -> i == 5 ? 0 : 1).toArray();
        System.out.println(IntStream.range(0, 4000).parallel().map(i -> i / divisors[i]).anyMatch(v -> v == 2));
        System.out.println(IntStream.range(0, 4000).parallel().filter(i -> i / divisors[i] == 3).findFirst());
        try {
            IntStream.range(0, 4000).parallel().allMatch(i -> i / divisors[i] >= 0);
        } catch (ArithmeticException e) {
            System.out.println("reached");
        }
        int[] visits = new int[4000];
        System.out.println(IntStream.range(0, 4000).parallel().map(i -> ++visits[i]).limit(1003).sum() + " " + Arrays.stream(visits).sum());
        System.out.println(LongStream.range(0, Long.MAX_VALUE).parallel().anyMatch(n -> n % 1009 == 1008));
        System.out.println(Stream.generate(() -> "same").parallel().map(String::length).limit(500).mapToInt(n -> n).sum());
    }
}
