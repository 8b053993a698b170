// A kernel must not see the end of a device's stack, nor draw the same numbers at each launch.
import java.util.*;
import java.util.stream.IntStream;

public class DeviceLimits {
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

    public static void main(String[] args) {
        System.out.println(IntStream.range(0, 2).parallel().map(i -> {
            try { return depth(3000); } catch (Throwable e) { return -1; }
        }).sum());
        Set<Long> seen = new HashSet<>();
        for (int launch = 0; launch < 3; launch++) {
            long[] drawn = new long[4];
            Arrays.parallelSetAll(drawn, i -> i < 2 ? new SplittableRandom().nextLong() : new Random().nextLong());
            for (long value : drawn) seen.add(value);
        }
        System.out.println(seen.size());
    }
}
