import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.special.Gamma;

/** Applies a library's function to a million values, and prints a hash of the results and a warm job's milliseconds. */
public class LibraryCalls {
    static final int COUNT = 1_000_000;
    static final long WARM_UP_NANOS = 3_000_000_000L;
    static final int TIMED_JOBS = 15;

    static void job(String function, double[] x, double[] y) {
        IntStream items = IntStream.range(0, COUNT).parallel();
        switch (function) {
            case "erf" -> items.forEach(i -> y[i] = Erf.erf(6 * x[i] - 3));
            case "logGamma" -> items.forEach(i -> y[i] = Gamma.logGamma(0.1 + 20 * x[i]));
            case "murmur3" -> items.forEach(i -> y[i] = Hashing.murmur3_128().hashLong(i).asLong());
            default -> throw new IllegalArgumentException(function);
        }
    }

    public static void main(String[] args) {
        double[] x = new SplittableRandom(1).doubles(COUNT).toArray(), y = new double[COUNT];
        job(args[0], x, y);
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) job(args[0], x, y);
        double[] times = new double[TIMED_JOBS];
        for (int i = 0; i < times.length; i++) {
            Arrays.fill(y, 0);
            long start = System.nanoTime();
            job(args[0], x, y);
            times[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(times);
        System.out.println(Arrays.hashCode(y) + " " + times[times.length / 2]);
    }
}
