package graalpy.lang;

/** Java's {@code %} on floating-point numbers (JVMS 6.5, frem and drem), which no device has. */
public final class Remainder {
    private static final long EXPONENT = 0x7ff0000000000000L;
    private static final long FRACTION = 0x000fffffffffffffL;

    private Remainder() {}

    /** A remainder is exact, so the one of two floats is a float. */
    public static float remainder(float x, float y) {
        return (float) remainder((double) x, (double) y);
    }

    /** Long division with 52-bit digits: one round for a quotient below 2^52, and 41 at most. */
    public static double remainder(double x, double y) {
        double divisor = Math.abs(y);
        boolean defined = Math.abs(x) < Double.POSITIVE_INFINITY & divisor > 0;
        double rest = defined ? Math.abs(x) : Double.NaN;
        double normal = divisor * (divisor < Double.MIN_NORMAL ? 0x1p52 : 1);
        long fraction = Double.doubleToRawLongBits(normal) & FRACTION;
        while (rest >= divisor) {
            // The divisor times a power of two, just large enough to keep the digit within 2^53.
            long exponent = Double.doubleToRawLongBits(rest) & EXPONENT;
            double shifted = Double.longBitsToDouble(exponent | fraction) * 0x1p-52;
            double step = shifted > divisor ? shifted : divisor;
            // Rounding can make the digit one too large. Either way the difference is a multiple
            // of the step's ulp and smaller than the step, so the fma is exact.
            rest = Math.fma(-Math.floor(rest / step), step, rest);
            rest += rest < 0 ? step : 0;
        }
        return Math.copySign(rest, x);
    }
}
