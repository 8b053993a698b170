package graalpy.math;

import static graalpy.math.Constants.LN_2;
import static graalpy.math.Constants.LN_2_LO;
import static graalpy.math.Constants.LOG2_E;
import static graalpy.math.DoubleDouble.fastSumError;
import static graalpy.math.DoubleDouble.sumError;
import static java.lang.Math.abs;
import static java.lang.Math.copySign;
import static java.lang.Math.fma;

/** What follows from e^x = 2^k e^r, where x = k ln 2 + r and |r| is at most ln 2 / 2. */
public final class Exponential {
    /** Beyond this, in either direction, every result has overflowed or underflowed. */
    static final double LIMIT = 750;

    /** Within this, e^x is a normal number. */
    private static final double NORMAL_LIMIT = 700;

    private Exponential() {}

    /** Shorter than the others: nothing cancels, so r^2 / 2 may be rounded. */
    public static double exp(double x) {
        double k = Binary.roundProduct(x, LOG2_E);
        double exact = fma(k, -LN_2, x);
        double correction = k * -LN_2_LO;
        double r = exact + correction;
        double curve = fma(r * r, fma(r, Polynomials.exp(r), 0.5), correction);
        double line = 1 + exact;
        double reduced = line + (fastSumError(1, exact, line) + curve);
        if (abs(x) < NORMAL_LIMIT) {
            return Binary.addToExponent(reduced, k);
        }
        double extreme = x < 0 ? 0 : x * Double.POSITIVE_INFINITY;
        return abs(x) < LIMIT ? Binary.scale(reduced, k) : extreme;
    }

    /** e^(x + xLo), for |x| up to about LIMIT and an xLo within its last bit. */
    static double exp(double x, double xLo) {
        double k = Binary.roundProduct(x, LOG2_E);
        double exact = fma(k, -LN_2, x);
        double correction = fma(k, -LN_2_LO, xLo);
        double r = exact + correction;
        double head = head(r), tail = tail(r, fastSumError(exact, correction, r));
        double sum = 1 + head;
        return Binary.scale(sum + (fastSumError(1, head, sum) + tail), k);
    }

    /** 2^k (e^r - 2^-k). */
    public static double expm1(double x) {
        double a = clamp(x, -40, LIMIT);
        double k = Binary.roundProduct(a, LOG2_E);
        double r = reduce(a, k);
        double head = head(r), tail = tail(r, reductionError(a, k, r));
        double w = -inversePower(k);
        double result = Binary.scale(sum(w, head) + sumLo(w, head, tail), k);
        return x == 0 ? x : result;
    }

    public static double sinh(double x) {
        return copySign(halfSum(abs(x), -1), x);
    }

    public static double cosh(double x) {
        return halfSum(abs(x), 1);
    }

    /** (e^r - 2^-k) / (e^r + 2^-k), with k and r from 2|x|. */
    public static double tanh(double x) {
        double a = clamp(2 * abs(x), 0, 44);
        double k = Binary.roundProduct(a, LOG2_E);
        double r = reduce(a, k);
        double head = head(r), tail = tail(r, reductionError(a, k, r));
        double w = inversePower(k);
        double n = sum(-w, head), nLo = sumLo(-w, head, tail);
        double d = sum(w, head), dLo = sumLo(w, head, tail);
        return copySign(DoubleDouble.divide(n, nLo, d, dLo), x);
    }

    /** (e^x + sign e^-x) / 2 = 2^(k-1) (e^r + sign 2^-2k e^-r), for an x that is not negative. */
    private static double halfSum(double x, double sign) {
        x = clamp(x, 0, LIMIT);
        double k = Binary.roundProduct(x, LOG2_E);
        double r = reduce(x, k), rLo = reductionError(x, k, r);
        double w = sign * inversePower(2 * k);
        double rising = head(r), falling = w * head(-r);
        double head = rising + falling;
        double tail = fma(w, tail(-r, -rLo), tail(r, rLo)) + sumError(rising, falling, head);
        return Binary.scale(sum(w, head) + sumLo(w, head, tail), k - 1);
    }

    /** Keeps NaN. */
    static double clamp(double x, double low, double high) {
        x = x < low ? low : x;
        return x > high ? high : x;
    }

    /** The fma is exact: its result is a multiple of 2^-54 below 1/2, or x itself. */
    private static double reduce(double x, double k) {
        return fma(k, -LN_2, x) + k * -LN_2_LO;
    }

    private static double reductionError(double x, double k, double r) {
        return fastSumError(fma(k, -LN_2, x), k * -LN_2_LO, r);
    }

    /** r + r^2 / 2, the leading part of e^r - 1. */
    private static double head(double r) {
        return fma(0.5 * r, r, r);
    }

    /** What head(r) lacks of e^(r + rLo) - 1, to about 2^-58. */
    private static double tail(double r, double rLo) {
        double head = head(r);
        double lost = fma(0.5 * r, r, r - head);
        return fma(r * r * r, Polynomials.exp(r), fma(rLo, head, rLo) + lost);
    }

    /** 2^-k, or some normal number as negligible beside 1. */
    private static double inversePower(double k) {
        return Binary.powerOfTwo(k > 200 ? -200 : -k);
    }

    /** The leading part of 1 + w + head + tail. */
    private static double sum(double w, double head) {
        return (1 + w) + head;
    }

    /** The rest of that sum. 1 + w is zero or larger than head. */
    private static double sumLo(double w, double head, double tail) {
        return sumError(1, w, 1 + w) + fastSumError(1 + w, head, sum(w, head)) + tail;
    }
}
