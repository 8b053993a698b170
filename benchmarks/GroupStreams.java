import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Does the jobs of examples/groups with parallel streams and no groups, as one would for HotSpot: each
 * task takes a row or a long run of elements. The classes are for HotSpotBaseline, and the last
 * argument of each is its result.
 */
public class GroupStreams {
    static final int RUN = 1 << 16;

    public static class MatrixProduct {
        public static int range(int n) {
            return n;
        }

        /** Small whole numbers give the same sums in any order. */
        public static Object[] args(int n) {
            return new Object[] {floats(n * n, 1), floats(n * n, 2), new float[n * n]};
        }

        public static void parallel(Object[] args, int n) {
            float[] a = (float[]) args[0], b = (float[]) args[1], c = (float[]) args[2];
            IntStream.range(0, n).parallel().forEach(i -> {
                Arrays.fill(c, i * n, i * n + n, 0);
                for (int k = 0; k < n; k++) {
                    float factor = a[i * n + k];
                    for (int j = 0; j < n; j++) {
                        c[i * n + j] = Math.fma(factor, b[k * n + j], c[i * n + j]);
                    }
                }
            });
        }
    }

    public static class Transpose {
        public static int range(int n) {
            return n;
        }

        public static Object[] args(int n) {
            return new Object[] {floats(n * n, 1), new float[n * n]};
        }

        public static void parallel(Object[] args, int n) {
            float[] in = (float[]) args[0], out = (float[]) args[1];
            IntStream.range(0, n).parallel().forEach(row -> {
                for (int column = 0; column < n; column++) {
                    out[row * n + column] = in[column * n + row];
                }
            });
        }
    }

    public static class PrefixSum {
        public static int range(int n) {
            return n / RUN;
        }

        public static Object[] args(int n) {
            return new Object[] {ints(n, 1), new int[n]};
        }

        public static void parallel(Object[] args, int runs) {
            int[] in = (int[]) args[0], out = (int[]) args[1];
            int[] totals = IntStream.range(0, runs).parallel().map(run -> sum(in, run)).toArray();
            Arrays.parallelPrefix(totals, Integer::sum);
            IntStream.range(0, runs).parallel().forEach(run -> {
                int sum = run == 0 ? 0 : totals[run - 1];
                for (int i = run * RUN; i < (run + 1) * RUN; i++) {
                    out[i] = sum += in[i];
                }
            });
        }
    }

    public static class Histogram {
        public static int range(int n) {
            return n / RUN;
        }

        public static Object[] args(int n) {
            byte[] data = new byte[n];
            new java.util.Random(1).nextBytes(data);
            return new Object[] {data, new int[256]};
        }

        public static void parallel(Object[] args, int runs) {
            byte[] data = (byte[]) args[0];
            int[] counts = IntStream.range(0, runs).parallel().collect(() -> new int[256], (own, run) -> {
                for (int i = run * RUN; i < (run + 1) * RUN; i++) {
                    own[data[i] & 0xff]++;
                }
            }, (own, other) -> Arrays.setAll(own, bin -> own[bin] + other[bin]));
            System.arraycopy(counts, 0, args[1], 0, counts.length);
        }
    }

    public static class ShuffleSum {
        public static int range(int n) {
            return n / RUN;
        }

        public static Object[] args(int n) {
            return new Object[] {ints(n, 1), new int[1]};
        }

        public static void parallel(Object[] args, int runs) {
            int[] values = (int[]) args[0], total = (int[]) args[1];
            total[0] = IntStream.range(0, runs).parallel().map(run -> sum(values, run)).sum();
        }
    }

    static int sum(int[] values, int run) {
        int sum = 0;
        for (int i = run * RUN; i < (run + 1) * RUN; i++) {
            sum += values[i];
        }
        return sum;
    }

    static int[] ints(int length, int seed) {
        return new java.util.Random(seed).ints(length).toArray();
    }

    static float[] floats(int length, int seed) {
        float[] floats = new float[length];
        int[] ints = ints(length, seed);
        for (int i = 0; i < length; i++) {
            floats[i] = ints[i] % 16;
        }
        return floats;
    }
}
