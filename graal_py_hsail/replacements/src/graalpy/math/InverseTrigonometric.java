package graalpy.math;

import static graalpy.math.Constants.HALF_PI;
import static graalpy.math.Constants.HALF_PI_LO;
import static graalpy.math.Constants.SIXTH;
import static graalpy.math.Constants.TAN_EIGHTH_PI;
import static graalpy.math.DoubleDouble.fastSumError;
import static graalpy.math.DoubleDouble.quotientError;
import static java.lang.Math.abs;
import static java.lang.Math.copySign;
import static java.lang.Math.fma;
import static java.lang.Math.sqrt;

/** Each result is a multiple of pi/4 plus or minus a small arc, which a series gives. */
public final class InverseTrigonometric {
    private InverseTrigonometric() {}

    public static double asin(double x) {
        double a = abs(x);
        boolean far = a > 0.5;
        return copySign(plusArcSine(far ? 1 : 0, far ? -2 : 1, a, far), x);
    }

    public static double acos(double x) {
        double a = abs(x), sign = copySign(1, x);
        boolean far = a > 0.5;
        return plusArcSine(far ? 1 - sign : 1, far ? 2 * sign : -sign, a, far);
    }

    public static double atan(double x) {
        double a = abs(x) > 0x1p100 ? 0x1p100 : abs(x);
        boolean steep = a > 1;
        double small = steep ? 1 : a, large = steep ? a : 1;
        return copySign(plusArcTangent(steep ? 1 : 0, steep ? -1 : 1, small, large), x);
    }

    public static double atan2(double y, double x) {
        double rise = abs(y), run = abs(x), side = copySign(1, x);
        boolean steep = rise > run;
        double small = steep ? run : rise, large = steep ? rise : run;

        // The sum and the reciprocal must not overflow, nor the division's residual underflow.
        double scale = large < 0x1p900 ? 0x1p110 : 0x1p-10;
        // Beside an infinity, another counts as equal and a number as 0. Two zeros have slope 0.
        double besideInfinity = small == Double.POSITIVE_INFINITY ? 1 : small * 0;
        boolean infinite = large == Double.POSITIVE_INFINITY;
        double n = infinite ? besideInfinity : small * scale;
        double d = infinite | large == 0 ? 1 : large * scale;
        return copySign(plusArcTangent(steep ? 1 : 1 - side, steep ? -side : side, n, d), y);
    }

    /**
     * rightAngles pi/2 + factor asin(s), where s is a or, if a is far from zero, sqrt((1 - a) / 2):
     * the sine of half the angle that is left to pi/2.
     */
    private static double plusArcSine(double rightAngles, double factor, double a, boolean far) {
        double z = far ? fma(-0.5, a, 0.5) : a * a;
        double root = sqrt(z);
        double rootLo = fma(-root, root, z) / (2 * root);
        double s = far ? root : a, sLo = far & z > 0 ? rootLo : 0;
        double tail = fma(s * z, Polynomials.asin(z), fma(sLo * SIXTH, z, sLo));
        return plusArc(rightAngles, factor * s, factor * tail);
    }

    /**
     * rightAngles pi/2 + sign atan(small / large). A wide angle is measured from pi/4 instead, by
     * way of (small - large) / (small + large).
     */
    private static double plusArcTangent(
            double rightAngles, double sign, double small, double large) {
        boolean wide = small > TAN_EIGHTH_PI * large;
        double offN = wide ? -large : 0, offD = wide ? small : 0;
        double n = offN + small, nLo = fastSumError(offN, small, n);
        double d = large + offD, dLo = fastSumError(large, offD, d);
        double reciprocal = 1 / d;
        double t = n * reciprocal, tLo = quotientError(n, nLo, d, dLo, t, reciprocal);
        double z = t * t;
        double slope = fma(z, z, 1 - z);
        double tail = fma(t * z, Polynomials.atan(z), tLo * slope);
        return plusArc(fma(sign, wide ? 0.5 : 0, rightAngles), sign * t, sign * tail);
    }

    /** HALF_PI ends in zero bits, so its product with 0, 1/2, 1, 3/2 or 2 is exact. */
    private static double plusArc(double rightAngles, double arc, double arcLo) {
        double base = rightAngles * HALF_PI;
        double sum = base + arc;
        return sum + (fastSumError(base, arc, sum) + fma(rightAngles, HALF_PI_LO, arcLo));
    }
}
