package graalpy.math;

import static graalpy.math.Constants.SQRT_HALF_BITS;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Math.fma;

/**
 * Takes doubles apart and scales them. Whole numbers stay in doubles throughout, because AVX2 has
 * no conversion between long and double.
 */
final class Binary {
    static final int FRACTION_BITS = 52;
    static final long FRACTION = (1L << FRACTION_BITS) - 1;
    static final int BIAS = 1023;

    /** Its ulp is 1: adding it rounds to a whole number and leaves that in the low bits. */
    private static final double SHIFTER = 0x1.8p52;

    private Binary() {}

    /** The whole number nearest to {@code x * factor}, which must be below 2^51. */
    static double roundProduct(double x, double factor) {
        return fma(x, factor, SHIFTER) - SHIFTER;
    }

    /** A long whose low 51 bits are those of the whole number k. */
    static long lowBits(double k) {
        return doubleToRawLongBits(k + SHIFTER);
    }

    /** 2^k, for a whole k that gives a normal number. */
    static double powerOfTwo(double k) {
        return longBitsToDouble((lowBits(k) + BIAS) << FRACTION_BITS);
    }

    /** {@code x * 2^k}, if both x and the result are normal numbers. */
    static double addToExponent(double x, double k) {
        return longBitsToDouble(doubleToRawLongBits(x) + (lowBits(k) << FRACTION_BITS));
    }

    /** {@code x * 2^k}. It takes two factors to reach both infinity and the subnormals. */
    static double scale(double x, double k) {
        long both = lowBits(k) + 2 * BIAS;
        long first = both >>> 1;
        long second = both - first;
        return x * longBitsToDouble(first << FRACTION_BITS)
                * longBitsToDouble(second << FRACTION_BITS);
    }

    /**
     * A positive x, subnormal or not, as a signed 12-bit exponent above 52 bits of mantissa. The
     * exponent steps at sqrt(2), not at 2, so that the mantissa lies around 1.
     */
    static long split(double x) {
        long normalised = doubleToRawLongBits(x * 0x1p52) - (52L << FRACTION_BITS);
        long bits = doubleToRawLongBits(x);
        return (x < Double.MIN_NORMAL ? normalised : bits) - SQRT_HALF_BITS;
    }

    /** The m in [sqrt(1/2), sqrt(2)) with x = m 2^k, given {@code split(x)}. */
    static double mantissa(long split) {
        return longBitsToDouble((split & FRACTION) + SQRT_HALF_BITS);
    }

    /** The k that goes with {@link #mantissa}. AVX2 has no signed shift, hence the offset. */
    static double exponent(long split) {
        long offset = (split ^ Long.MIN_VALUE) >>> FRACTION_BITS;
        return longBitsToDouble(doubleToRawLongBits(SHIFTER) | offset) - (SHIFTER + 2048);
    }
}
