package graal_py.streams;

import java.math.BigInteger;

/**
 * Adds doubles with no rounding error, and rounds once at the end. So their order does not matter.
 *
 * <p>The sum is one long integer, in units of the least double. Its digits are the cells, each of which
 * weighs 256 times as much as the one before. They are far wider than that, so a value goes into one.
 * That is slow, so values first go to two doubles, the second of which takes the first's rounding errors.
 * Only values that differ by more than about 2^40 do not fit those.
 */
final class ExactSum {
    /** A double starts in one of the first cells. The other digits take only what is carried. */
    private static final int FIRST_CELLS = 256, DIGITS = 262;
    /** Three counts follow the digits. {@code graalpy.streams.ExactPartial} fills the same cells on a GPU. */
    private static final int POSITIVE_INFINITIES = 262, COUNT = 263, NEGATIVE_INFINITIES = 265;
    static final int CELLS = 266;

    private static final int FRACTION_BITS = 52, LEAST_EXPONENT = -1074, LAST_PLACE = 2045;
    /** A cell keeps so many bits and carries the others up, so it would take 2^50 values to overflow one. */
    private static final int KEPT_CELLS = 6, KEPT_BITS = KEPT_CELLS * Byte.SIZE;

    /** After a value has not fitted the two doubles, so many more go straight to the cells. */
    private static final int DETOUR = 256;

    private final long[] cells = new long[CELLS];
    private long count;
    private double high;
    private double low;
    private long endOfDetour;

    long count() {
        return count + cells[COUNT];
    }

    void accept(double value) {
        if (count++ < endOfDetour) {
            add(value);
        } else if (fits(high, low, value)) {
            low += errorOf(high, value);
            high += value;
        } else {
            empty();
            add(value);
            endOfDetour = count + DETOUR;
        }
    }

    /** Takes part of an array. This is quicker than a value at a time, since the two doubles stay in registers. */
    void accept(double[] values, int from, int to) {
        count += to - from;
        while ((from = addWhileFitting(values, from, to)) < to) {
            empty();
            int end = from + Math.min(to - from, DETOUR);
            addEach(values, from, end);
            from = end;
        }
    }

    private int addWhileFitting(double[] values, int from, int to) {
        double sum = high, errors = low;
        for (; from < to && fits(sum, errors, values[from]); from++) {
            errors += errorOf(sum, values[from]);
            sum += values[from];
        }
        high = sum;
        low = errors;
        return from;
    }

    /** Tells whether two doubles can take a value exactly. They cannot if anything is not finite, since an error is then NaN. */
    private static boolean fits(double high, double low, double value) {
        return errorOf(low, errorOf(high, value)) == 0;
    }

    /** Returns what rounding has taken from a sum, by Knuth's TwoSum. */
    private static double errorOf(double a, double b) {
        double sum = a + b;
        double ofB = sum - a;
        return (a - (sum - ofB)) + (b - ofB);
    }

    /** Moves the two doubles to the cells. */
    private void empty() {
        add(high);
        add(low);
        high = low = 0;
    }

    private void addEach(double[] values, int from, int to) {
        for (; from + 3 < to; from += 4) { // Some processors would make each read wait for the cell before it.
            double a = values[from], b = values[from + 1], c = values[from + 2], d = values[from + 3];
            add(a);
            add(b);
            add(c);
            add(d);
        }
        for (; from < to; from++) {
            add(values[from]);
        }
    }

    /** Adds a value without a branch on its size or its sign, which could not be predicted. */
    private void add(double value) {
        long bits = Double.doubleToRawLongBits(value);
        long sign = bits >> Long.SIZE - 1;
        long magnitude = bits & Long.MAX_VALUE;
        int place = (int) (magnitude >>> FRACTION_BITS) - 1;
        place -= place >> Integer.SIZE - 1; // A subnormal number has the place of the least normal ones.
        if (place <= LAST_PLACE) {
            long units = magnitude - ((long) place << FRACTION_BITS) << (place & Byte.SIZE - 1);
            add(place / Byte.SIZE, (units ^ sign) - sign);
        } else { // A NaN counts as both infinities.
            cells[POSITIVE_INFINITIES] += value < 0 ? 0 : 1;
            cells[NEGATIVE_INFINITIES] += value > 0 ? 0 : 1;
        }
    }

    private void add(int cell, long units) {
        long total = cells[cell] + units;
        cells[cell] = total & (1L << KEPT_BITS) - 1;
        cells[cell + KEPT_CELLS] += total >> KEPT_BITS;
    }

    /** Takes in another sum, and returns this one. */
    ExactSum merge(ExactSum other) {
        other.empty();
        count += other.count;
        merge(other.cells);
        return this;
    }

    void merge(long[] others) {
        for (int cell = 0; cell < FIRST_CELLS; cell++) {
            if (others[cell] != 0) {
                add(cell, others[cell]);
            }
        }
        for (int cell = FIRST_CELLS; cell < CELLS; cell++) {
            cells[cell] += others[cell];
        }
    }

    /** Returns the double that is nearest to the sum. */
    double round() {
        empty();
        if (cells[POSITIVE_INFINITIES] > 0 || cells[NEGATIVE_INFINITIES] > 0) {
            return cells[NEGATIVE_INFINITIES] == 0 ? Double.POSITIVE_INFINITY
                    : cells[POSITIVE_INFINITIES] == 0 ? Double.NEGATIVE_INFINITY : Double.NaN;
        }
        BigInteger units = BigInteger.ZERO;
        for (int cell = 0; cell < DIGITS; cell++) {
            if (cells[cell] != 0) {
                units = units.add(BigInteger.valueOf(cells[cell]).shiftLeft(Byte.SIZE * cell));
            }
        }
        BigInteger magnitude = units.abs();
        int dropped = Math.max(magnitude.bitLength() - (Long.SIZE - 1), 0);
        long sticky = dropped > 0 && magnitude.getLowestSetBit() < dropped ? 1 : 0; // It breaks what would seem a tie.
        long leading = magnitude.shiftRight(dropped).longValue() | sticky;
        return Math.scalb((double) (units.signum() * leading), dropped + LEAST_EXPONENT);
    }
}
