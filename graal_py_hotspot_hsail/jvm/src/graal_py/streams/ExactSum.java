package graal_py.streams;

import java.math.BigInteger;

/**
 * Adds doubles with no rounding error, and rounds once at the end. So their order does not matter.
 *
 * <p>The sum is kept in two doubles, the second of which takes the first's rounding errors. In the
 * rare case that it must round too, its error is spilled to the cells. They hold one long integer,
 * in units of the least double, and each weighs 256 times as much as the one before.
 */
final class ExactSum {
    /** A kernel's cells end with three counts. {@code graalpy.streams.ExactPartial} fills them. */
    private static final int DIGITS = 262, POSITIVE_INFINITIES = 262, COUNT = 263, NEGATIVE_INFINITIES = 265;
    static final int CELLS = 266;

    private static final int FRACTION_BITS = 52, LEAST_EXPONENT = -1074;
    /** A cell keeps so many bits and passes the others up, so that no number of values overflows it. */
    private static final int KEPT_CELLS = 6, KEPT_BITS = KEPT_CELLS * Byte.SIZE;

    private long count;
    private double high;
    private double low;
    /** These are null until something is spilled. The second has the cells of other sums. */
    private long[] cells;
    private BigInteger merged;
    /** The plain sum of the values that are infinite or NaN. */
    private double notFinite;

    long count() {
        return count;
    }

    void accept(double value) {
        count++;
        add(value);
    }

    private void add(double value) {
        double nextHigh = high + value;
        double carry = errorOf(high, value, nextHigh);
        double nextLow = low + carry;
        double rest = errorOf(low, carry, nextLow);
        if (rest != 0) {
            if (Double.isNaN(rest)) { // The value is not finite, or the two doubles would overflow.
                spill(value);
                return;
            }
            spill(rest);
        }
        high = nextHigh;
        low = nextLow;
    }

    /** Returns what rounding has taken from a sum, by Knuth's TwoSum. */
    private static double errorOf(double a, double b, double sum) {
        double ofB = sum - a;
        return (a - (sum - ofB)) + (b - ofB);
    }

    private void spill(double value) {
        if (!Double.isFinite(value)) {
            notFinite += value;
            return;
        }
        cells = cells == null ? new long[DIGITS] : cells;
        long bits = Double.doubleToRawLongBits(Math.abs(value));
        int place = Math.max((int) (bits >>> FRACTION_BITS) - 1, 0);
        long magnitude = bits - ((long) place << FRACTION_BITS) << place % Byte.SIZE;
        int cell = place / Byte.SIZE;
        long total = cells[cell] + (value < 0 ? -magnitude : magnitude);
        cells[cell] = total & (1L << KEPT_BITS) - 1;
        cells[cell + KEPT_CELLS] += total >> KEPT_BITS;
    }

    /** Takes in another sum, and returns this one. */
    ExactSum merge(ExactSum other) {
        count += other.count;
        notFinite += other.notFinite;
        add(other.high);
        add(other.low);
        if (other.hasSpilled()) {
            merge(other.spilled());
        }
        return this;
    }

    /** Takes in the cells that a kernel has filled. */
    void merge(long[] filled) {
        count += filled[COUNT];
        notFinite += filled[POSITIVE_INFINITIES] > 0 ? Double.POSITIVE_INFINITY : 0;
        notFinite += filled[NEGATIVE_INFINITIES] > 0 ? Double.NEGATIVE_INFINITY : 0;
        merge(valueOf(filled));
    }

    private void merge(BigInteger units) {
        merged = merged == null ? units : merged.add(units);
    }

    private boolean hasSpilled() {
        return cells != null || merged != null;
    }

    private BigInteger spilled() {
        return cells == null ? merged : merged == null ? valueOf(cells) : merged.add(valueOf(cells));
    }

    private static BigInteger valueOf(long[] digits) {
        BigInteger units = BigInteger.ZERO;
        for (int cell = 0; cell < DIGITS; cell++) {
            if (digits[cell] != 0) {
                units = units.add(BigInteger.valueOf(digits[cell]).shiftLeft(Byte.SIZE * cell));
            }
        }
        return units;
    }

    /** Returns the double that is nearest to the sum. */
    double round() {
        if (notFinite != 0 || !hasSpilled()) {
            return notFinite != 0 ? notFinite : high + low;
        }
        spill(high);
        spill(low);
        high = low = 0;
        BigInteger units = spilled();
        BigInteger magnitude = units.abs();
        int dropped = Math.max(magnitude.bitLength() - (Long.SIZE - 1), 0);
        long sticky = dropped > 0 && magnitude.getLowestSetBit() < dropped ? 1 : 0; // It breaks what would seem a tie.
        return Math.scalb((double) (units.signum() * (magnitude.shiftRight(dropped).longValue() | sticky)), dropped + LEAST_EXPONENT);
    }
}
