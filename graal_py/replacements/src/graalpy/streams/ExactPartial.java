package graalpy.streams;

/**
 * Adds doubles on a GPU with no rounding error. A work-item keeps its sum in two doubles, the second of
 * which takes the first's rounding errors. In the rare case that it must round too, that error is spilled
 * to cells that the whole launch shares. {@code graal_py.streams.ExactSum} explains those.
 */
final class ExactPartial extends Partial {
    /** The negative infinities are counted one part further on. */
    private static final int POSITIVE_INFINITIES = 262, COUNT = 263;
    private static final int FRACTION_BITS = 52;
    /** A value is cut into parts of three cells each, so that a cell can take 2^39 of them. */
    private static final int PART_CELLS = 3, PART_BITS = PART_CELLS * Byte.SIZE;

    private final long[] cells;
    private double high;
    private double low;

    ExactPartial(long[] cells) {
        this.cells = cells;
    }

    @Override
    boolean accept(Value value) {
        count++;
        add(value.asDouble());
        return true;
    }

    @Override
    long firstWord() {
        return Double.doubleToRawLongBits(high);
    }

    @Override
    long secondWord() {
        return Double.doubleToRawLongBits(low);
    }

    @Override
    void merge(long first, long second) {
        add(Double.longBitsToDouble(first));
        add(Double.longBitsToDouble(second));
    }

    /** Moves all that this partial holds to the cells. */
    void finish() {
        spill(high);
        spill(low);
        accumulate(cells, COUNT, count);
    }

    private void add(double value) {
        double nextHigh = high + value;
        double carry = errorOf(high, value, nextHigh);
        double nextLow = low + carry;
        if (nextLow - low != carry | nextLow - carry != low) { // Taking away the larger one is exact, so it shows any error.
            double rest = errorOf(low, carry, nextLow); // It is NaN if anything is not finite, or has overflowed.
            spill(rest == rest ? rest : value);
            nextHigh = rest == rest ? nextHigh : high;
            nextLow = rest == rest ? nextLow : low;
        }
        high = nextHigh;
        low = nextLow;
    }

    /** Returns what rounding has taken from a sum, by Knuth's TwoSum. */
    private static double errorOf(double a, double b, double sum) {
        double ofB = sum - a;
        return (a - (sum - ofB)) + (b - ofB);
    }

    /** Adds a value to the cells. It has one atomic instruction, since more would cost the kernel's loop registers. */
    private void spill(double value) {
        long bits = Double.doubleToRawLongBits(Math.abs(value));
        int place = Math.max((int) (bits >>> FRACTION_BITS) - 1, 0);
        int cell = place / Byte.SIZE;
        long left = bits - ((long) place << FRACTION_BITS) << place % Byte.SIZE;
        boolean isNegative = value < 0;
        if (!(Math.abs(value) < Double.POSITIVE_INFINITY)) { // A NaN counts as both infinities.
            cell = POSITIVE_INFINITIES;
            left = (isNegative ? 0 : 1) | (value > 0 ? 0 : 1) << PART_BITS;
            isNegative = false;
        }
        for (; left != 0; cell += PART_CELLS, left >>>= PART_BITS) {
            long part = left & (1 << PART_BITS) - 1;
            accumulate(cells, cell, isNegative ? -part : part);
        }
    }

    /** Adds to an element atomically, without ordering any other access. Only a kernel on a mirror has it. */
    private static native void accumulate(long[] array, int index, long value);
}
