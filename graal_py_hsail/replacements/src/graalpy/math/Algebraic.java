package graalpy.math;

import static graalpy.math.Constants.CBRT_2;
import static graalpy.math.DoubleDouble.productError;
import static java.lang.Math.abs;
import static java.lang.Math.copySign;
import static java.lang.Math.fma;
import static java.lang.Math.sqrt;

import graalpy.lang.Remainder;

/** Roots and remainders, whose residuals an fma gives exactly. */
public final class Algebraic {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    private Algebraic() {}

    /** One step of Halley's iteration triples the 21 bits of a polynomial's estimate. */
    public static double cbrt(double x) {
        long split = Binary.split(abs(x));
        double k = Binary.exponent(split), m = Binary.mantissa(split);
        double third = Binary.roundProduct(k, 1.0 / 3);
        double left = fma(-3, third, k);
        double rootOfLeft = left < 0 ? 1 / CBRT_2 : left > 0 ? CBRT_2 : 1;
        double a = m * Binary.powerOfTwo(left);

        double y = Polynomials.cbrt(m) * rootOfLeft;
        double square = y * y;
        double residual = fma(-y, productError(y, y, square), fma(-y, square, a));
        double root = fma(y, residual / fma(2 * y, square, a), y);
        double result = copySign(root * Binary.powerOfTwo(third), x);
        return x != 0 & abs(x) < INFINITY ? result : x;
    }

    /** The plain formula, then one step of Newton's iteration on its residual. */
    public static double hypot(double x, double y) {
        x = abs(x);
        y = abs(y);
        double large = x > y ? x : y, small = x > y ? y : x;
        double scale = large > 0x1p300 ? 0x1p-600 : large < 0x1p-300 ? 0x1p700 : 1;
        double unscale = large > 0x1p300 ? 0x1p600 : large < 0x1p-300 ? 0x1p-700 : 1;
        double a = large * scale, b = small * scale;

        double h = sqrt(fma(a, a, b * b));
        double aa = a * a, hh = h * h;
        double residual = fma(b, b, aa - hh) + (productError(a, a, aa) - productError(h, h, hh));
        double result = (h + residual / (2 * h)) * unscale;
        result = h == 0 ? 0 : result;
        return x == INFINITY | y == INFINITY ? INFINITY : result;
    }

    /** Taking out an even quotient first leaves 0, 1 or 2 divisors to go, and ties go to 0 or 2. */
    public static double IEEEremainder(double x, double y) {
        double divisor = abs(y);
        double rest = Remainder.remainder(abs(x), 2 * divisor);
        boolean overHalf = 2 * rest > divisor;
        rest -= overHalf ? divisor : 0;
        rest -= overHalf & 2 * rest >= divisor ? divisor : 0;
        return copySign(1, x) * rest;
    }
}
