// Random and SplittableRandom give the JVM's sequences.
package jtests.jdk;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import jtests.support.ArgumentsTester;

public class SeededGeneratorsTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        Random random = new Random(gid * 7919L);
        out[5 * gid] = random.nextInt(1000) + random.nextLong();
        out[5 * gid + 1] = Double.doubleToLongBits(random.nextDouble() + random.nextFloat());
        List<Integer> deck = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7));
        Collections.shuffle(deck, random);
        out[5 * gid + 2] = deck.hashCode();
        SplittableRandom parent = new SplittableRandom(gid);
        out[5 * gid + 3] = parent.split().nextLong(5, 1L << 40) + parent.nextInt(17);
        out[5 * gid + 4] = random.nextInt(9 - gid);
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[5 * RANGE]});
    }
}
