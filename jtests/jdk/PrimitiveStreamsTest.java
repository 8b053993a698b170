// Sequential streams of ints, longs and doubles.
package jtests.jdk;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jtests.support.ArgumentsTester;

public class PrimitiveStreamsTest extends ArgumentsTester {
    private static final int RANGE = 8;

    public static void run(long[] out, int gid) {
        out[5 * gid] = IntStream.rangeClosed(1, 10 + gid).filter(i -> i % 2 == 1).map(i -> i * i).sum();
        out[5 * gid + 1] = LongStream.iterate(gid + 1, x -> x * 3).limit(12).skip(2).max().getAsLong();
        int[] sorted = IntStream.of(5, gid, 3, 9, 3, 1).sorted().toArray();
        out[5 * gid + 2] = Arrays.hashCode(sorted);
        out[5 * gid + 3] = Double.doubleToLongBits(Arrays.stream(sorted).mapToDouble(i -> i / 7.0).average().orElse(0));
        out[5 * gid + 4] = ("banana" + gid).chars().anyMatch(c -> c == '3') ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[5 * RANGE]});
    }
}
