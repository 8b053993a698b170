// The sieve of Eratosthenes in a BitSet.
package jtests.jdk;

import java.util.BitSet;
import jtests.support.ArgumentsTester;

public class BitSieveTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        int limit = 100 + 17 * gid;
        BitSet primes = new BitSet();
        primes.set(2, limit);
        for (int p = 2; p * p < limit; p = primes.nextSetBit(p + 1)) {
            for (int multiple = p * p; multiple < limit; multiple += p) {
                primes.clear(multiple);
            }
        }
        BitSet twins = primes.get(2, limit);
        twins.and(primes);
        BitSet flipped = (BitSet) twins.clone();
        flipped.flip(gid, 70);
        out[4 * gid] = primes.cardinality() * 1000 + primes.previousSetBit(limit);
        out[4 * gid + 1] = twins.toString().hashCode();
        out[4 * gid + 2] = BitSet.valueOf(flipped.toLongArray()).hashCode();
        out[4 * gid + 3] = primes.get(9 - gid) ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
