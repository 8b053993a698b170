package graalpy.math;

import static graalpy.math.Constants.HALF_PI;
import static graalpy.math.Constants.HALF_PI_LO;
import static graalpy.math.Constants.HALF_PI_LOWEST;
import static graalpy.math.Constants.SIXTH;
import static graalpy.math.Constants.SIXTH_LO;
import static graalpy.math.Constants.TWO_OVER_PI;
import static graalpy.math.Constants.twoOverPiWord;
import static graalpy.math.DoubleDouble.fastSumError;
import static graalpy.math.DoubleDouble.productError;
import static java.lang.Math.abs;
import static java.lang.Math.copySign;
import static java.lang.Math.fma;

import graalpy.api.OutOfLine;

/**
 * sin, cos and tan, from |x| = k pi/2 + r with |r| at most pi/4. No double is closer than 2^-61 to
 * a multiple of pi/2, so r is computed to 2^-125 or better where it is that small.
 */
public final class Trigonometric {
    private static final int SIN = 0, COS = 1, TAN = 2;

    /** Up to here, three doubles' worth of pi/2 are enough. */
    private static final double HUGE = 0x1p32;

    private Trigonometric() {}

    public static double sin(double x) {
        return copySign(1, x) * evaluate(SIN, abs(x));
    }

    public static double cos(double x) {
        return evaluate(COS, abs(x));
    }

    public static double tan(double x) {
        return copySign(1, x) * evaluate(TAN, abs(x));
    }

    /** Cody and Waite's reduction. It turns infinity into NaN. */
    private static double evaluate(int function, double x) {
        if (x >= HUGE & x < Double.POSITIVE_INFINITY) {
            return evaluateHuge(function, x);
        }
        double k = Binary.roundProduct(x, TWO_OVER_PI);
        double exact = fma(k, -HALF_PI, x); // A multiple of 2^-53 below 1, or x itself.
        double correction = k * -HALF_PI_LO;
        double r = exact + correction;
        double correctionLo = fma(k, -HALF_PI_LOWEST, productError(k, -HALF_PI_LO, correction));
        double rLo = fastSumError(exact, correction, r) + correctionLo;
        return inQuadrant(function, Binary.lowBits(k), r, rLo);
    }

    /**
     * Payne and Hanek's reduction: x 2/pi modulo 4, in fixed point with 126 bits of fraction. The
     * leading bits of 2/pi only add whole turns, so a window of 192 bits does for any x.
     */
    @OutOfLine
    private static double evaluateHuge(int function, double x) {
        long bits = Double.doubleToRawLongBits(x);
        long mantissa = (bits & Binary.FRACTION) | (1L << Binary.FRACTION_BITS);
        int exponent = (int) (bits >>> Binary.FRACTION_BITS) - Binary.BIAS - Binary.FRACTION_BITS;
        int end = exponent + 62;
        long first = window(end), second = window(end + 64), third = window(end + 128);

        long middle = mantissa * second;
        long low = middle + unsignedHigh(mantissa, third);
        long carry = low + Long.MIN_VALUE < middle + Long.MIN_VALUE ? 1 : 0;
        long high = mantissa * first + unsignedHigh(mantissa, second) + carry;

        // Reading the fraction as signed rounds to the nearest quadrant. It fills three doubles.
        long quadrant = (high + (1L << 61)) >>> 62;
        double top = (high << 2 >> 13) * 0x1p-51;
        double next = ((high & 0x7ff) << 42 | low >>> 22) * 0x1p-104;
        double last = (low & 0x3fffff) * 0x1p-126;
        double fraction = top + next, fractionLo = fastSumError(top, next, fraction) + last;

        double r = fraction * HALF_PI;
        double rLo = fma(fraction, HALF_PI_LO, productError(fraction, HALF_PI, r));
        return inQuadrant(function, quadrant, r, fma(fractionLo, HALF_PI, rLo));
    }

    /** The 64 bits of 2/pi that end with the one of weight 2^-end. */
    private static long window(int end) {
        int word = end >> 6, shift = end & 63;
        return twoOverPiWord(word) << shift | twoOverPiWord(word + 1) >>> 1 >>> (63 - shift);
    }

    /** The high half of a positive a times an unsigned b. */
    private static long unsignedHigh(long a, long b) {
        return Math.multiplyHigh(a, b) + (b >> 63 & a);
    }

    /** Lanes lie in different quadrants, so each computes both the sine and the cosine of r. */
    private static double inQuadrant(int function, long quadrant, double r, double rLo) {
        double z = r * r, zLo = productError(r, r, z);
        double cube = r * z, cubeLo = fma(r, zLo, productError(r, z, cube));

        double cos = fma(-0.5, z, 1);
        double cosLost = fma(-0.5, zLo, fma(-0.5, z, 1 - cos));
        double cosLo = fma(z * z, Polynomials.cos(z), fma(-rLo, fma(cube, -SIXTH, r), cosLost));

        double sinLost = fma(cubeLo, -SIXTH, rLo * cos);
        double sinLo = fma(cube, -SIXTH, fma(cube, fma(z, Polynomials.sin(z), -SIXTH_LO), sinLost));

        if (function == COS) {
            quadrant++;
        }
        boolean even = (quadrant & 1) == 0;
        double head = even ? r : cos, tail = even ? sinLo : cosLo;
        if (function == TAN) {
            return DoubleDouble.divide(head, tail, even ? cos : -r, even ? cosLo : -sinLo);
        }
        double result = head + tail;
        return (quadrant & 2) == 0 ? result : -result;
    }
}
