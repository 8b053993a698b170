package graal_py.streams;

import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * Computes {@code Arrays.parallelPrefix} of ints or longs as two parallel streams, which are then
 * offloaded like any others. The first finds the total of each chunk but the last, and the second
 * runs through each chunk from the total of those before it.
 */
final class Prefix {
    private static final int MAX_CHUNKS = 1 << 16;
    private static final int LEAST_CHUNK = 16;

    private Prefix() {}

    /** Tells whether it has done the work. It has not if there is none. */
    static boolean compute(Object operator, Object array, int from, int to) {
        if (to - from < 2) {
            return false;
        }
        int length = Math.max((to - from - 1) / MAX_CHUNKS + 1, LEAST_CHUNK);
        int chunks = (to - from - 1) / length + 1;
        if (array instanceof int[] ints) {
            compute((IntBinaryOperator) operator, ints, from, to, length, new int[chunks - 1]);
        } else {
            compute((LongBinaryOperator) operator, (long[]) array, from, to, length, new long[chunks - 1]);
        }
        return true;
    }

    private static void compute(IntBinaryOperator operator, int[] array, int from, int to, int length, int[] totals) {
        IntStream.range(0, totals.length).parallel().forEach(chunk -> {
            int start = from + chunk * length;
            int total = array[start];
            for (int i = start + 1; i < start + length; i++) {
                total = operator.applyAsInt(total, array[i]);
            }
            totals[chunk] = total;
        });
        for (int chunk = 1; chunk < totals.length; chunk++) {
            totals[chunk] = operator.applyAsInt(totals[chunk - 1], totals[chunk]);
        }
        IntStream.rangeClosed(0, totals.length).parallel().forEach(chunk -> {
            int start = from + chunk * length;
            int end = start + Math.min(length, to - start);
            int total = array[start] = chunk == 0 ? array[start] : operator.applyAsInt(totals[chunk - 1], array[start]);
            for (int i = start + 1; i < end; i++) {
                total = array[i] = operator.applyAsInt(total, array[i]);
            }
        });
    }

    private static void compute(LongBinaryOperator operator, long[] array, int from, int to, int length, long[] totals) {
        IntStream.range(0, totals.length).parallel().forEach(chunk -> {
            int start = from + chunk * length;
            long total = array[start];
            for (int i = start + 1; i < start + length; i++) {
                total = operator.applyAsLong(total, array[i]);
            }
            totals[chunk] = total;
        });
        for (int chunk = 1; chunk < totals.length; chunk++) {
            totals[chunk] = operator.applyAsLong(totals[chunk - 1], totals[chunk]);
        }
        IntStream.rangeClosed(0, totals.length).parallel().forEach(chunk -> {
            int start = from + chunk * length;
            int end = start + Math.min(length, to - start);
            long total = array[start] = chunk == 0 ? array[start] : operator.applyAsLong(totals[chunk - 1], array[start]);
            for (int i = start + 1; i < end; i++) {
                total = array[i] = operator.applyAsLong(total, array[i]);
            }
        });
    }
}
