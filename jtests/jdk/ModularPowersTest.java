// BigInteger's arithmetic, from parsing to modular powers.
package jtests.jdk;

import java.math.BigInteger;
import java.util.Arrays;
import jtests.support.ArgumentsTester;

public class ModularPowersTest extends ArgumentsTester {
    private static final int RANGE = 6;

    public static void run(long[] out, int gid) {
        BigInteger base = new BigInteger("123456789012345678901234567890").add(BigInteger.valueOf(gid));
        BigInteger modulus = BigInteger.ONE.shiftLeft(89).subtract(BigInteger.ONE);
        out[6 * gid] = base.modPow(BigInteger.valueOf(65537), modulus).longValue();
        out[6 * gid + 1] = base.modInverse(modulus).hashCode();
        out[6 * gid + 2] = base.pow(3).divide(modulus).toString().hashCode();
        out[6 * gid + 3] = base.gcd(BigInteger.valueOf(720720)).intValueExact();
        out[6 * gid + 4] = Arrays.hashCode(base.negate().xor(modulus).toByteArray());
        out[6 * gid + 5] = base.mod(BigInteger.valueOf(4 - gid)).bitLength();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[6 * RANGE]});
    }
}
