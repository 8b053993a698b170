package graal_py.streams;

import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * Computes {@code Arrays.parallelPrefix} of ints or longs as two parallel streams, which are then
 * offloaded like any others. The elements after the first are cut into chunks. One stream finds the
 * total of each chunk but the last, and the other runs through each chunk from the total of all
 * that lies before it. A GPU gives each of those loops to a warp.
 */
final class Prefix {
    private static final int MAX_CHUNKS = 1 << 14;
    private static final int LEAST_CHUNK = 64;

    private Prefix() {}

    /** Tells whether it has done the work. It has not if there is none. */
    static boolean compute(Object operator, Object array, int from, int to) {
        int count = to - from - 1;
        if (count < 1) {
            return false;
        }
        int length = Math.max((count - 1) / MAX_CHUNKS + 1, LEAST_CHUNK);
        int chunks = (count - 1) / length + 1;
        if (array instanceof int[] ints) {
            compute((IntBinaryOperator) operator, ints, from + 1, to, length, new int[chunks]);
        } else {
            compute((LongBinaryOperator) operator, (long[]) array, from + 1, to, length, new long[chunks]);
        }
        return true;
    }

    private static void compute(IntBinaryOperator operator, int[] array, int from, int to, int length, int[] totals) {
        IntStream.range(1, totals.length).parallel().forEach(chunk -> {
            int end = from + chunk * length;
            int total = array[end - length];
            for (int i = end - length + 1; i < end; i++) {
                total = operator.applyAsInt(total, array[i]);
            }
            totals[chunk] = total;
        });
        totals[0] = array[from - 1];
        for (int chunk = 1; chunk < totals.length; chunk++) {
            totals[chunk] = operator.applyAsInt(totals[chunk - 1], totals[chunk]);
        }
        IntStream.range(0, totals.length).parallel().forEach(chunk -> {
            int start = from + chunk * length;
            int end = start + Math.min(length, to - start);
            int total = totals[chunk];
            for (int i = start; i < end; i++) {
                total = array[i] = operator.applyAsInt(total, array[i]);
            }
        });
    }

    private static void compute(LongBinaryOperator operator, long[] array, int from, int to, int length, long[] totals) {
        IntStream.range(1, totals.length).parallel().forEach(chunk -> {
            int end = from + chunk * length;
            long total = array[end - length];
            for (int i = end - length + 1; i < end; i++) {
                total = operator.applyAsLong(total, array[i]);
            }
            totals[chunk] = total;
        });
        totals[0] = array[from - 1];
        for (int chunk = 1; chunk < totals.length; chunk++) {
            totals[chunk] = operator.applyAsLong(totals[chunk - 1], totals[chunk]);
        }
        IntStream.range(0, totals.length).parallel().forEach(chunk -> {
            int start = from + chunk * length;
            int end = start + Math.min(length, to - start);
            long total = totals[chunk];
            for (int i = start; i < end; i++) {
                total = array[i] = operator.applyAsLong(total, array[i]);
            }
        });
    }
}
