import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Work-items make tables, replace arrays in loops, and copy arrays whose types a cast or a loop hides. */
public class LocalArrays {
    static final int N = 300;
    static final int[] visits = new int[N];

    /** Item 7's table is as wide as one of ints may be, and those of the next two do not fit. */
    static long tables(int i, int odd) {
        int height = i == 9 ? 194 : i == 77 && odd == 1 ? -1 : i % 6;
        int width = i == 7 || i == 8 ? 186 + i : i == 77 && odd == 2 ? -2 : i % 5;
        int[][] sums = new int[height][width];
        boolean[][] marks = new boolean[3][odd + 1];
        long digest = 0;
        for (int r = 0; r < sums.length; r++) {
            int[] row = sums[r];
            for (int c = 0; c < row.length + (i == 77 && odd == 3 ? 1 : 0); c++) {
                if ((r + c + i) % 4 != 0) row[c] += i + (r > 0 ? sums[r - 1][c] : c);
                digest = 31 * digest + sums[row[c] % height][c] + (marks[r % 3][c % (odd + 1)] ? 1 : 0);
                marks[c % 3][r % (odd + 1)] ^= true;
            }
        }
        return digest;
    }

    /** The item has an effect while its table is alive, and then needs the JVM. */
    static long tablesAcrossStops(int i, int odd) {
        char[][] letters = new char[i % 4 + 2][i % 3 + 2];
        letters[1][i % 2] = (char) -i;
        visits[i]++;
        int length = i % 9 == 0 ? new StringBuffer().append(i).length() : 0;
        long[][] late = new long[2][i == 5 ? 500 : 2];
        late[i % 2][1] = visits[i];
        return length + letters[1][1] + letters[0][i % 2] + late[1][1];
    }

    static final int[][] paths = new int[N][];

    /** The result is made while three tables are alive. That of item 11 is more than a thread has room for. */
    static long tracebacks(int i, int odd) {
        int n = i % 7 + 2;
        short[][] from = new short[n][4];
        float[][] cost = new float[n][4], copy = new float[4][n];
        for (int t = 1; t < n; t++) {
            for (int s = 0; s < 4; s++) copy[s][t] = cost[t][s] = cost[t - 1][from[t][s] = (short) ((s + i + t) % 4)] + s;
        }
        int[] path = new int[i == 11 ? 40_000 : n];
        for (int t = n - 1; t > 0; t--) path[t - 1] = from[t][path[t]];
        long total = (long) copy[odd][n - 1] + path[0];
        paths[i] = path;
        return total;
    }

    /** A loop allocates while the table is alive, and so may have to stop for its garbage. */
    static long garbageBesideTables(int i, int odd) {
        int[][] table = new int[i % 3 + 1][i % 5 + 1];
        int[] last = null;
        for (int k = 0; k < (i == 3 ? 9000 : 5); k++) {
            int[] next = {k, last == null ? 0 : last[0]};
            table[k % table.length][i % 5] += next[k % 2];
            last = next;
        }
        long total = table[0][i % 5];
        paths[i] = last;
        return total;
    }

    static long sharedRows(int i, int odd) {
        double[][] shared = new double[i % 3 + 2][3], picked = new double[i % 3 + 2][3];
        shared[i % 2] = shared[1];
        shared[1][2] = i;
        double[] either = i % 5 == 0 ? picked[0] : picked[1];
        either[1] = 2;
        return (long) (shared[0][2] + picked[0][1]);
    }

    static final List<Object> inputs = new ArrayList<>();

    static float[] step(float[] x, int grown) {
        float[] y = new float[x.length + grown];
        for (int k = 0; k < y.length; k++) y[k] = x[k % x.length] / 2 + x[0];
        return y;
    }

    /** One input is too long to be copied, and the odd ones are null or of another type. */
    static long firstArrays(int i, int odd) {
        float[] x = (float[]) inputs.get(i == 77 && odd > 0 ? N + odd - 1 : i);
        for (int round = 0; round < i % 4; round++) x = step(x, round);
        return (long) (x[x.length - 1] * 64) + x.length;
    }

    static long firstArraysThatChange(int i, int odd) {
        float[] first = (float[]) inputs.get(i), x = first;
        for (int round = 0; round < i % 4; round++) {
            first[0]++;
            x = step(x, 0);
        }
        return (long) (x[0] * 64);
    }

    static long constantLengths(int i, int odd) {
        long[] same = {i, 2, 3};
        for (int round = 0; round < i % 5; round++) {
            long[] next = same.clone();
            next[0] += same[same.length - 1];
            same = next;
        }
        return same[0] + same.length;
    }

    /** The loop's array is of ints at first, as the compiler guesses, and then of longs or null. */
    static long copies(int i, int odd) {
        float[] copy = ((float[]) inputs.get(i)).clone();
        Object source = new int[] {i, 1, 2}, target = new int[3];
        for (int round = 0; round < (i % 50 == 27 ? 2 : 1); round++) {
            System.arraycopy(source, 0, target, 1, 2);
            if (i % 50 == 27 && round == 0) {
                source = odd == 1 ? null : new long[] {-i, 5};
                target = odd == 2 ? target : new long[odd == 3 ? 2 : 3];
            }
        }
        return (long) copy[0] + (target instanceof int[] ints ? ints[1] : ((long[]) target)[1]);
    }

    static void show(String name, IntFunction<IntToLongFunction> kernel) {
        for (int odd = 0; odd < 4; odd++) {
            long[] results = new long[N];
            try {
                Arrays.parallelSetAll(results, kernel.apply(odd));
                System.out.println(name + Arrays.toString(results) + Arrays.deepHashCode(paths));
            } catch (RuntimeException e) {
                System.out.println(name + " " + e.getClass());
            }
        }
    }

    public static void main(String[] names) {
        for (int i = 0; i < N; i++) {
            float[] input = new float[i == 21 ? 2100 : 1 + i % 7];
            Arrays.fill(input, i);
            inputs.add(input);
        }
        inputs.addAll(Arrays.asList(null, new int[1], new float[0]));
        for (String name : names) {
            show(name, odd -> switch (name) {
                case "tables" -> i -> tables(i, odd);
                case "tablesAcrossStops" -> i -> tablesAcrossStops(i, odd);
                case "tracebacks" -> i -> tracebacks(i, odd);
                case "garbageBesideTables" -> i -> garbageBesideTables(i, odd);
                case "sharedRows" -> i -> sharedRows(i, odd);
                case "firstArrays" -> i -> firstArrays(i, odd);
                case "firstArraysThatChange" -> i -> firstArraysThatChange(i, odd);
                case "constantLengths" -> i -> constantLengths(i, odd);
                default -> i -> copies(i, odd);
            });
        }
    }
}
