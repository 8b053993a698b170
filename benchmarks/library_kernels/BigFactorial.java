import java.math.BigInteger;

/** Multiplies, divides and prints BigIntegers. */
public class BigFactorial {
    public static void run(int[] out, int gid) {
        BigInteger product = BigInteger.ONE;
        for (int i = 2; i < 25 + gid; i++)
            product = product.multiply(BigInteger.valueOf(i));
        out[gid] = product.mod(BigInteger.valueOf(1_000_003)).intValue() + product.toString().length();
    }
}
