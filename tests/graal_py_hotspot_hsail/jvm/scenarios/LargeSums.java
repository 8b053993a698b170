import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Prints large sums of doubles. With the argument "oracle", it finds them by big integers instead of by streams. */
public class LargeSums {
    static final int N = (1 << 18) + 77;
    static final double MAX = Double.MAX_VALUE, LEAST = Double.MIN_VALUE, INFINITY = Double.POSITIVE_INFINITY;
    static final SplittableRandom RANDOM = new SplittableRandom(1);

    static double[] each(IntToDoubleFunction value) {
        return IntStream.range(0, N).mapToDouble(value).toArray();
    }

    /** Returns some values among zeros, far enough apart for different threads to have them. */
    static double[] sparse(double... values) {
        return each(i -> i % 30011 == 0 && i / 30011 < values.length ? values[i / 30011] : 0);
    }

    /** Returns values of all sizes, of which the later half cancels all but the smallest. */
    static double[] cancelling() {
        double[] half = each(i -> Math.scalb(RANDOM.nextDouble() - 0.5, RANDOM.nextInt(-1080, 1020)));
        return each(i -> i < N / 2 ? half[i] : i > N / 2 && Math.abs(half[N - 1 - i]) > 1e-290 ? -half[N - 1 - i] : 0);
    }

    static double exact(double[] values) {
        BigInteger units = BigInteger.ZERO;
        double notFinite = 0;
        for (double value : values) {
            if (!Double.isFinite(value)) {
                notFinite += value;
            } else if (value != 0) {
                int exponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - 52;
                units = units.add(BigInteger.valueOf((long) Math.scalb(value, -exponent)).shiftLeft(exponent + 1074));
            }
        }
        return notFinite != 0 ? notFinite : new BigDecimal(units).multiply(new BigDecimal(LEAST)).doubleValue();
    }

    static double sum(double[] values) {
        return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).sum();
    }

    public static void main(String[] arguments) {
        boolean isOracle = arguments.length > 0;
        double[] plain = each(i -> RANDOM.nextDouble() - 0.49);
        List<double[]> cases = List.of(
                plain, each(i -> Math.exp(-700 * RANDOM.nextDouble())), cancelling(), each(i -> -0.0), each(i -> i % 3 * LEAST),
                sparse(1, 0x1p-53), sparse(1, 0x1p-53, 0x1p-900), sparse(-1 - 0x1p-52, -0x1p-53, LEAST), sparse(1e100, 1, 1e-100, -1e100),
                each(i -> i == 0 ? 1 : i < N / 2 + 1 ? MAX : -MAX), each(i -> -MAX), sparse(MAX, 0x1p970), sparse(MAX, 0x1p970, -LEAST),
                sparse(1, INFINITY), sparse(-INFINITY, MAX, MAX), sparse(INFINITY, -INFINITY), sparse(2, Double.NaN));
        for (double[] values : cases) {
            System.out.println(isOracle ? exact(values) : sum(values));
        }
        System.out.println(isOracle ? exact(plain) : Arrays.stream(plain).parallel().sum());
        for (double least : new double[] {0.1, 1}) {
            double[] kept = Arrays.stream(plain).filter(v -> v > least).toArray();
            System.out.println(isOracle ? (kept.length == 0 ? -1 : exact(kept) / kept.length)
                    : Arrays.stream(plain).boxed().toList().parallelStream().filter(v -> v > least).mapToDouble(v -> v).average().orElse(-1));
        }
        double[] lossy = sparse(1e100, 1, -1e100); // These two keep the JDK's bits, which lose the 1.
        System.out.println(Arrays.stream(lossy, 0, (1 << 18) - 1).parallel().sum() + " " + Arrays.stream(lossy).parallel().summaryStatistics());
        try {
            System.out.println(isOracle ? "/ by zero" : IntStream.range(0, N).parallel().mapToDouble(i -> 1 / (i - 9)).sum());
        } catch (ArithmeticException e) {
            System.out.println(e.getCause() == null ? e.getMessage() : e.getCause().getMessage());
        }
    }
}
