package graalpy.math;

import static graalpy.math.Constants.FLOAT_LN_2;
import static graalpy.math.Constants.FLOAT_LOG2_E;
import static graalpy.math.Constants.FLOAT_ONE_OVER_PI;
import static graalpy.math.Constants.FLOAT_PI;
import static graalpy.math.Constants.FLOAT_PI_LO;
import static graalpy.math.Constants.FLOAT_SQRT_HALF_BITS;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;
import static java.lang.Math.abs;
import static java.lang.Math.fma;

import graalpy.api.OutOfLine;

/** The routines of {@code math="fast"}: within 1e-5 for every float, on the native instructions. */
public final class Fast {
    private static final int FRACTION_BITS = 23;

    /** Its ulp is 1: adding it rounds to a whole number and leaves that in the low bits. */
    private static final float SHIFTER = 0x1.8p23f;

    /** Below this, float arithmetic finds the nearest multiple of pi to within a tenth of pi. */
    private static final float HUGE = 0x1p22f;

    private Fast() {}

    public static float sin(float x) {
        return wave(x, false);
    }

    public static float cos(float x) {
        return wave(x, true);
    }

    /** Rounding a product of up to 128 costs a relative error of 4e-6. */
    public static float exp(float x) {
        return Native.nexp2(x * FLOAT_LOG2_E);
    }

    /** The error of nlog2 grows with its result, so it is given only the mantissa. */
    public static float log(float x) {
        int normalised = floatToRawIntBits(x * 0x1p23f) - (23 << FRACTION_BITS);
        int bits = floatToRawIntBits(x);
        int split = (x < Float.MIN_NORMAL ? normalised : bits) - FLOAT_SQRT_HALF_BITS;
        int k = split >> FRACTION_BITS;
        float mantissa = intBitsToFloat(split - (k << FRACTION_BITS) + FLOAT_SQRT_HALF_BITS);
        float result = fma(k, FLOAT_LN_2, Native.nlog2(mantissa) * FLOAT_LN_2);

        float notPositive = x == 0 ? Float.NEGATIVE_INFINITY : Float.NaN;
        float positive = x < Float.POSITIVE_INFINITY ? result : x;
        return x > 0 ? positive : notPositive;
    }

    /**
     * Takes out half turns, each of which flips the sign. With whole turns, a count that rounding
     * put off by one would leave an argument outside [-pi, pi].
     */
    private static float wave(float x, boolean cosine) {
        if (!(abs(x) < HUGE)) {
            return portableWave(x, cosine);
        }
        float shifted = fma(x, FLOAT_ONE_OVER_PI, SHIFTER);
        float k = shifted - SHIFTER;
        float r = fma(k, -FLOAT_PI_LO, fma(k, -FLOAT_PI, x));
        float value = cosine ? Native.ncos(r) : Native.nsin(r);
        return intBitsToFloat(floatToRawIntBits(value) ^ floatToRawIntBits(shifted) << 31);
    }

    @OutOfLine
    private static float portableWave(float x, boolean cosine) {
        return (float) (cosine ? Trigonometric.cos(x) : Trigonometric.sin(x));
    }
}
