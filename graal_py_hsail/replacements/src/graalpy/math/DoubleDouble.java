package graalpy.math;

import static java.lang.Math.fma;

/**
 * Arithmetic on unevaluated sums {@code x + xLo}. A method cannot return a pair without allocating,
 * so the caller does the rounded operation and asks here for what the rounding lost.
 *
 * <p>Each routine of this package carries its leading terms in this form and rounds once, at the
 * end. That also makes it semi-monotonic: the error before that rounding is less than half of what
 * the function changes from one argument to the next, and rounding keeps order.
 */
final class DoubleDouble {
    private DoubleDouble() {}

    /** Exactly {@code a + b - sum}, where sum is the rounded a + b (Knuth's TwoSum). */
    static double sumError(double a, double b, double sum) {
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }

    /** The same, if a is a multiple of b's ulp, as when it is the larger (Dekker's Fast2Sum). */
    static double fastSumError(double a, double b, double sum) {
        return (a - sum) + b;
    }

    /** Exactly {@code a * b - product}, unless that underflows. */
    static double productError(double a, double b, double product) {
        return fma(a, b, -product);
    }

    /** {@code (n + nLo) / (d + dLo) - quotient}, for a quotient a few ulps off, given 1 / d. */
    static double quotientError(
            double n, double nLo, double d, double dLo, double quotient, double reciprocal) {
        return (fma(-quotient, d, n) + fma(-quotient, dLo, nLo)) * reciprocal;
    }

    /** {@code (a + aLo) / (b + bLo)}, rounded once. The low parts need only be the smaller ones. */
    static double divide(double a, double aLo, double b, double bLo) {
        double n = a + aLo, nLo = fastSumError(a, aLo, n);
        double d = b + bLo, dLo = fastSumError(b, bLo, d);
        double reciprocal = 1 / d;
        double quotient = n * reciprocal;
        return quotient + quotientError(n, nLo, d, dLo, quotient, reciprocal);
    }
}
