import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Filters streams of primitives, and prints what depends on the order of the values that pass. */
public class Filters {
    /** The streams fill part of a warp, whole warps, and so many that the JDK's parts start within one. */
    static void sizes() {
        for (int n : new int[] {1, 31, 32, 33, 64, 5003}) {
            double[] values = IntStream.range(0, n).mapToDouble(i -> i == 30 ? -0.0 : Math.sqrt(i) - 3).toArray();
            System.out.println(Arrays.toString(IntStream.range(0, n).parallel().filter(i -> i % 100 < 70).map(i -> -i).toArray()));
            System.out.println(LongStream.range(0, n).parallel().map(i -> i * i << 30).filter(i -> i % 7 == 3).boxed().toList());
            System.out.println(Arrays.stream(values).parallel().filter(x -> x != 1).reduce(0, (a, b) -> a + b));
        }
    }

    static void rare() {
        System.out.println(Arrays.toString(LongStream.range(0, 1 << 20).parallel().filter(i -> i % 99_991 == 5).toArray()));
    }

    public static void main(String[] args) throws Exception {
        Filters.class.getDeclaredMethod(args[0]).invoke(null);
    }
}
