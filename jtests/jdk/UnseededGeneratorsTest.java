// Generators without a seed work, and do not repeat themselves.
package jtests.jdk;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import jtests.support.ArgumentsTester;

public class UnseededGeneratorsTest extends ArgumentsTester {
    private static final int RANGE = 32;

    public static void run(long[] out, int gid) {
        double unit = Math.random();
        out[4 * gid] = unit >= 0 && unit < 1 && unit != Math.random() ? 1 : 0;
        out[4 * gid + 1] = new Random().nextLong() != new Random().nextLong() ? 1 : 0;
        out[4 * gid + 2] = new SplittableRandom().nextLong() != new SplittableRandom().nextLong() ? 1 : 0;
        out[4 * gid + 3] = ThreadLocalRandom.current().nextInt(10, 20) / 10;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
