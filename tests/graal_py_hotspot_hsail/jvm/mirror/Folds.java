import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reduces streams that fill part of a group, whole groups, and more threads than a launch has. */
public class Folds {
    public static void main(String[] arguments) {
        for (int n : new int[] {1, 33, 128, 129, 5000, 2_100_001}) {
            double[] values = IntStream.range(0, n).mapToDouble(i -> n == 129 && i == 128 ? Double.NaN : i == 32 ? -0.0 : i % 77).toArray();
            System.out.println(IntStream.range(0, n).parallel().map(i -> i * 0x9E3779B9).sum());
            System.out.println(LongStream.range(0, n).parallel().filter(i -> i % 200 == 130).map(i -> -i << 33).max());
            System.out.println(Arrays.stream(values).parallel().min());
            System.out.println(IntStream.range(0, n).parallel().flatMap(i -> IntStream.range(0, i % 3)).filter(i -> i > 0).count());
        }
    }
}
