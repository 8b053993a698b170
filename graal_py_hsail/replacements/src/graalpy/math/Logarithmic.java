package graalpy.math;

import static graalpy.math.Constants.EIGHTIETH;
import static graalpy.math.Constants.EIGHTIETH_LO;
import static graalpy.math.Constants.LN_2;
import static graalpy.math.Constants.LN_2_LO;
import static graalpy.math.Constants.LOG10_E;
import static graalpy.math.Constants.LOG10_E_LO;
import static graalpy.math.Constants.TWELFTH;
import static graalpy.math.Constants.TWELFTH_LO;
import static graalpy.math.DoubleDouble.fastSumError;
import static graalpy.math.DoubleDouble.productError;
import static graalpy.math.DoubleDouble.sumError;
import static java.lang.Math.abs;
import static java.lang.Math.copySign;
import static java.lang.Math.fma;
import static java.lang.Math.rint;

/**
 * What follows from ln x = k ln 2 + 2 atanh(u / 2) = k ln 2 + u + u^3/12 + u^5/80 + ..., where
 * x = 2^k (1 + f) and u = f / (1 + f / 2), which stays below 0.344.
 */
public final class Logarithmic {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    private Logarithmic() {}

    public static double log(double x) {
        return log(x, false);
    }

    public static double log10(double x) {
        return log(x, true);
    }

    /** Near zero, x itself is f. Elsewhere the rounding of 1 + x is made good to first order. */
    public static double log1p(double x) {
        double sum = 1 + x;
        long split = Binary.split(sum);
        double k = Binary.exponent(split), f = Binary.mantissa(split) - 1;
        double lost = sumError(1, x, sum) / sum;
        double result = series(k, k == 0 ? x : f, k == 0 ? 0 : fma(k, LN_2_LO, lost), false);
        return x == 0 ? x : withSpecialCases(sum, result);
    }

    public static double pow(double x, double y) {
        double magnitude = positivePow(abs(x), y);
        boolean whole = rint(y) == y;
        boolean odd = whole & rint(0.5 * y) != 0.5 * y;
        boolean complex = !whole & x < 0 & x > -INFINITY;
        double result = copySign(magnitude, odd ? x : 1);
        result = complex ? Double.NaN : result;
        return y == 0 ? 1 : result;
    }

    private static double log(double x, boolean decimal) {
        long split = Binary.split(x);
        double k = Binary.exponent(split);
        return withSpecialCases(x, series(k, Binary.mantissa(split) - 1, k * LN_2_LO, decimal));
    }

    /** k LN_2 + ln(1 + f) + small, and that divided by ln 10 if decimal. */
    private static double series(double k, double f, double small, boolean decimal) {
        double reciprocal = 1 / fma(0.5, f, 1);
        double u = f * reciprocal, z = u * u;
        double head = fma(k, LN_2, u);
        double lost = fma(residual(f, u), reciprocal, small) + headError(k, u, head);
        double tail = fma(u * z, Polynomials.log(z), lost);
        return decimal ? fma(head, LOG10_E, fma(tail, LOG10_E, head * LOG10_E_LO)) : head + tail;
    }

    /**
     * e^(y ln x). The product reaches 745, and its absolute error is the result's relative error,
     * so the logarithm needs 68 bits: three terms of the series in double-double.
     */
    private static double positivePow(double x, double y) {
        long split = Binary.split(x);
        double k = Binary.exponent(split), f = Binary.mantissa(split) - 1;
        double reciprocal = 1 / fma(0.5, f, 1);
        double u = f * reciprocal, uLo = residual(f, u) * reciprocal;
        double z = u * u, zLo = productError(u, u, z);
        double cube = u * z, cubeLo = fma(u, zLo, productError(u, z, cube));

        // (2 atanh(u / 2) - u) / u^3 = 1/12 + z (1/80 + z longLog(z)), from the inside out.
        double rest = fma(z, Polynomials.longLog(z), EIGHTIETH_LO);
        double inner = z * EIGHTIETH, innerLost = productError(z, EIGHTIETH, inner);
        double innerLo = fma(z, rest, fma(zLo, EIGHTIETH + rest, innerLost));
        double factor = TWELFTH + inner;
        double factorLo = innerLo + (fastSumError(TWELFTH, inner, factor) + TWELFTH_LO);
        double curve = cube * factor;
        double curveLo = fma(cubeLo, factor + factorLo, productError(cube, factor, curve));

        // uLo counts with the slope of the series at u.
        double head = fma(k, LN_2, u);
        double headLo = headError(k, u, head) + fma(k, LN_2_LO, uLo / fma(-0.25, z, 1));
        double log = head + curve;
        double logLo = fma(cube, factorLo, fastSumError(head, curve, log) + headLo + curveLo);
        return expOfProduct(y, withSpecialCases(x, log), logLo);
    }

    private static double expOfProduct(double y, double log, double logLo) {
        double product = y * log;
        double productLo = fma(y, logLo, productError(y, log, product));
        productLo = abs(product) < Exponential.LIMIT ? productLo : 0;
        product = Exponential.clamp(product, -Exponential.LIMIT, Exponential.LIMIT);
        double t = product + productLo;
        // For a small y, neighbouring x give products closer than the exponential's own error.
        // On a grid of 2^-55 they are equal or further apart than that, so pow stays monotonic.
        double grid = 0x1.8p-3;
        return Exponential.exp(t, (fastSumError(product, productLo, t) + grid) - grid);
    }

    /** f - u (1 + f / 2), in which f - u is exact. */
    private static double residual(double f, double u) {
        return fma(-0.5 * f, u, f - u);
    }

    /** k LN_2 + u - head. The fma is exact: a multiple of 2^-54 below 1/2, or -u itself. */
    private static double headError(double k, double u, double head) {
        return fma(k, LN_2, -head) + u;
    }

    /** The result if x is positive and finite, and otherwise any logarithm of x. */
    private static double withSpecialCases(double x, double result) {
        double notPositive = x == 0 ? -INFINITY : Double.NaN;
        double positive = x < INFINITY ? result : x;
        return x > 0 ? positive : notPositive;
    }
}
