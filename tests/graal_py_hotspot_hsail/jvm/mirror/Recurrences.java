import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Each task has a loop that carries values from one iteration to the next. Each argument names a method to run. */
public class Recurrences {
    /** Rows have these lengths, which fill no group of 32 iterations, whole groups, or leave some over. */
    static final int[] LENGTHS = {0, 1, 31, 32, 33, 64, 65, 200};
    static final int N = LENGTHS.length;
    static final Random RANDOM = new Random(5);
    static final double[][] ROWS = Arrays.stream(LENGTHS).mapToObj(Recurrences::row).toArray(double[][]::new);

    /** The values are of all sizes, so that any other order rounds their sum differently. */
    static double[] row(int length) {
        return RANDOM.doubles(length).map(x -> Math.scalb(x - 0.5, RANDOM.nextInt(40))).toArray();
    }

    static IntStream rows() {
        return IntStream.range(0, N).parallel();
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    /** A warp can share each of these loops. */
    static void shared() {
        double[] x = row(200), sums = row(N);
        rows().forEach(i -> { // Only one lane may add to the sum.
            double[] row = ROWS[i];
            double sum = 0;
            for (int j = 0; j < row.length; j++) sum += row[j] * x[j];
            sums[i] += sum;
        });
        int[] places = rows().map(i -> {
            double best = -1;
            int place = -1;
            for (int j = 2, last = LENGTHS[i]; j <= last; j++) {
                double value = Math.abs(x[j - 1]);
                place = value > best ? j : place;
                best = Math.max(best, value);
            }
            return place;
        }).toArray();
        rows().forEach(i -> { // The two carried values change places.
            double[] row = ROWS[i];
            double last = i, older = 0;
            for (int j = 0; j < row.length; j++) {
                double next = row[j] + 0.5 * last - 0.25 * older;
                older = last;
                row[j] = last = next;
            }
        });
        FloatBuffer weights = ByteBuffer.allocateDirect(4 * 100 * N).asFloatBuffer();
        for (double value : row(100 * N)) weights.put((float) value);
        double[] products = rows().mapToDouble(i -> {
            float sum = 0;
            for (int j = 0; j < 100; j++) sum += weights.get(100 * i + j) * (float) x[j];
            return sum;
        }).toArray();
        double[] picks = rows().mapToDouble(i -> { // The lanes take different ways, and one would read beyond its row.
            double sum = 0;
            for (int j = 0; j < 70; j++) sum += j % 3 == 0 && j < LENGTHS[i] ? ROWS[i][j] : j % 5 == 0 ? x[j + i] : 1;
            return sum;
        }).toArray();
        show(sums, places, picks, ROWS, products);
    }

    /** It can share none of these. */
    static void alone() {
        long[] hashes = new long[N], table = RANDOM.longs(200).toArray();
        long[][] grid = new long[N][100];
        rows().forEach(i -> { // Each read needs the one before.
            long at = i;
            for (int j = 0; j < LENGTHS[i]; j++) at += table[(int) at & 127];
            hashes[i] = at;
        });
        rows().forEach(i -> { // There is an effect before the loop.
            long hash = hashes[i]++;
            for (int j = 0; j < LENGTHS[i]; j++) hash = 31 * hash + table[j];
            grid[i][0] = hash;
        });
        rows().forEach(i -> { // An iteration reads what an earlier one has stored.
            long[] row = grid[i];
            long total = 0;
            for (int j = 1; j < row.length; j++) row[j] = total += row[j - 1] + table[j];
        });
        show(hashes, grid);
    }

    /** The same kernel has a warp for each of few items, and a thread for each of many. */
    static void sizes() {
        int[] values = RANDOM.ints(40_040).toArray();
        for (int items : new int[] {3, 40_000}) {
            int[] hashes = new int[items];
            IntStream.range(0, items).parallel().forEach(i -> {
                int hash = 1;
                for (int j = i; j < i + values.length - 40_000; j++) hash = 31 * hash + values[j];
                hashes[i] = hash;
            });
            show(Arrays.hashCode(hashes));
        }
    }

    /** One lane meets a bad index, or the row that is written turns out to be the one that is read. */
    static void failures() {
        int[] indices = new int[100], values = RANDOM.ints(100).toArray();
        for (int trial = 0; trial < 3; trial++) {
            int[] from = trial == 1 ? values : values.clone();
            indices[45] = trial == 2 ? 100 : 44;
            try {
                IntStream.range(0, 1).parallel().forEach(i -> {
                    int total = 0;
                    for (int j = 0; j < indices.length; j++) values[j] = total += from[indices[j]];
                });
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println("out of bounds");
            }
            show(values);
        }
    }

    static void prefixes() {
        for (int length : new int[] {2, 66, 5000}) {
            long[] values = RANDOM.longs(length).toArray();
            Arrays.parallelPrefix(values, (a, b) -> a & 0xff00 | a + b & 0xff | b & ~0xffffL);
            show(Arrays.hashCode(values));
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) Recurrences.class.getDeclaredMethod(name).invoke(null);
    }
}
