package graalpy.lang;

import graalpy.api.OutOfLine;

/** Floating-point numbers as hexadecimal literals. */
public final class Hexadecimal {
    private Hexadecimal() {}

    /** Below 2^minExponent, a number is subnormal in its own type. */
    @OutOfLine
    public static String of(double value, int minExponent) {
        if (!Double.isFinite(value)) {
            return value != value ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
        }
        int exponent = value == 0 ? 0 : Math.max(Math.getExponent(value), minExponent);
        double rest = Math.scalb(Math.abs(value), -exponent); // Below 2. Each step is exact.
        Text text = new Text().append(Double.doubleToRawLongBits(value) < 0 ? "-0x" : "0x");
        text.append(rest < 1 ? "0." : "1.");
        do {
            rest = (rest - (int) rest) * 16;
            text.append("0123456789abcdef".charAt((int) rest));
        } while (rest != (int) rest);
        return text.append('p').append(exponent).finish();
    }
}
