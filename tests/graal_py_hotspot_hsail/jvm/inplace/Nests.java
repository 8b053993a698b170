import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Loop nests over rows that may be shared, ragged or null. Each kernel takes three matrices, the
 * bounds of its loops, and a row. A launch has one work-item, so that its effects are determined.
 */
public class Nests {
    static final int ROWS = 5, COLUMNS = 70;

    record Bounds(int from, int to, int depth) {}

    static void stencil(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = n.from; j < n.to; j++) c[i][j] = 0.25 * (a[i][j - 1] + a[i][j + 1] + b[n.depth][j]);
    }

    static void backwards(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = n.to, k = 0; j >= n.from; j -= 2, k++) {
            c[i][j] -= a[i][k];
            if (b[i][j] > 0.5) a[i][k] = b[n.depth][COLUMNS / n.depth];
        }
    }

    static void running(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        double sum = 0;
        int j = n.from;
        for (; ; j++) {
            c[i][j] = sum += a[i][j];
            c[i][j] += b[i][(int) (sum * 1.5)];
            if (j >= n.to) break;
        }
        c[i][0] = sum + j;
    }

    static void product(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = n.from; j < n.to; j++) {
            for (int k = 0; k < n.depth; k++) c[i][j] += a[i][k] * b[k][j];
        }
    }

    static void window(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = n.from; j < n.to; j++) {
            double sum = 0;
            for (int k = 0; k < n.depth; k++) {
                for (int d = -n.from; d <= n.from; d++) sum = sum * 0.5 + b[k][j + d];
                if (k == 1) a[i][j] = c[i][j];
            }
            c[i][j] = sum;
        }
    }

    static void borders(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = 0; j < n.to; j++) {
            double left = j > n.from ? a[i][j - 1] : 1, right = j == n.to - 1 ? 2 : a[i][j + 1];
            double near = b[i][Math.max(j - n.depth, 0)] - b[i][Math.min(n.to - 1, j + n.depth)];
            if (j == 3 || j >= 66) near += a[0][0];
            c[i][j] = left - right * near + (j < n.depth ? b[i][j + COLUMNS - n.depth] : 0);
        }
    }

    static void ring(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = -n.from / 2; j < COLUMNS; j++) {
            double round = a[i][(j + n.depth) % n.to] - a[i][(j + n.to - 2) % n.to];
            c[i][j + n.from / 2] = round * b[i][j + 1 & 63] + b[i][(j + 63) % 64];
        }
    }

    static void filter(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = 0; j < n.to; j++) {
            double sum = 0;
            for (int d = -n.depth; d <= n.from; d++) {
                sum = sum * 0.5 + a[i][Math.min(Math.max(j + d, 0), n.to - 1)];
                if (j - d >= 0 && j - d < n.to) sum -= b[i][j - d];
            }
            c[i][j] = sum;
        }
    }

    static void paths(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        int k = 13 * n.depth + 1;
        for (int j = n.from; j < n.to; j++) {
            if (c[i][k] * a[i][j] < c[i][j]) c[i][j] = c[i][k] * a[i][j] - b[i][n.depth];
        }
    }

    /** A root is NaN for a small element, and a product with 0 is a zero of either sign. */
    static void residuals(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        double most = n.from - 1, largest = n.depth == 1 ? Double.NaN : -0.0;
        float least = 0;
        for (int j = n.from; j < n.to; j++) {
            double root = Math.sqrt(a[i][j] - 0.004), change = (root - 0.5) * n.depth;
            c[i][j] = b[i][j] / 2;
            most = Math.max(most, change);
            least = Math.min((float) change, least);
            if (Math.abs(change) > largest) largest = Math.abs(change);
        }
        c[i][0] = Double.hashCode(most);
        c[i][2] = Double.hashCode(largest);
        c[i][1] = Float.floatToIntBits(least);
    }

    static final int[] DOWN = {0, 1, 0, -1}, ACROSS = {1, 0, -1, 0};

    static void neighbours(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = 0; j < n.to; j++) {
            double sum = 0;
            for (int y = -1; y <= 1; y++) {
                for (int x = -1; x <= 1; x++) {
                    if (i + y >= n.from && i + y < ROWS && j + x >= 0 && j + x < n.to) sum = sum * 0.5 + a[i + y][j + x];
                }
            }
            c[i][j] = sum > 1 && b[i][j] > 0.5 ? b[n.depth][j] : sum;
        }
    }

    static void modular(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        int period = n.from == 2 ? -n.to : n.to;
        for (int j = -n.from; j < COLUMNS - 2; j++) {
            c[i][j + n.from] = a[i][Math.floorMod(j - n.depth, period) + (n.from & 2) * 34] - b[i][Math.floorMod(j + 1, n.to)];
        }
    }

    /** Its offsets lie in a row, which may be the one that it stores. */
    static void offsets(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = 0; j < n.to; j++) {
            double sum = 0;
            for (int d = 0; d < 4; d++) {
                int y = i + DOWN[d], x = j + ACROSS[d] * (int) (3 * b[i][d + 9]);
                if (y >= 0 && y < ROWS && x >= 0 && x < n.to) sum += a[y][x] / 4;
            }
            c[i][j + n.from] = sum;
        }
    }

    static void clipped(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        for (int j = 0; j < n.to; j++) {
            double sum = 0;
            int count = 0, last = -1;
            for (int y = Math.max(i - 1, n.from); y < Math.min(ROWS, i + 2); y++) {
                for (int x = Math.max(0, j - 2); x <= Math.min(j + 1, a[0].length - n.from); x++, count++) {
                    sum = sum * 0.5 + a[y][last = x];
                }
            }
            c[i][j] = sum + last + (100 + j) / (count - n.depth);
        }
    }

    /** Its radius may be negative, or so large that the ends wrap round. */
    static void radius(double[][] a, double[][] b, double[][] c, Bounds n, int i) {
        int r = n.depth == 5 ? Integer.MIN_VALUE + 9 * n.from : n.depth == 4 ? 70_000 : n.depth - 1, end = Math.min(n.to, COLUMNS + 1);
        for (int j = n.from; j < n.to; j++) {
            double sum = 0;
            for (int x = Math.max(j - r, 0); x < Math.min(j + r + 1, end); x++) sum = sum * 0.5 + a[i][x];
            for (int x = j - 1; x <= j + 1; x++) {
                if (x >= 0 && x < end) sum -= b[i][x];
            }
            c[i][j] = sum;
        }
    }

    static void launch(String name, double[][] a, double[][] b, double[][] c, Bounds n, int row) {
        IntStream item = IntStream.range(row, row + 1).parallel();
        switch (name) {
            case "stencil" -> item.forEach(i -> stencil(a, b, c, n, i));
            case "backwards" -> item.forEach(i -> backwards(a, b, c, n, i));
            case "running" -> item.forEach(i -> running(a, b, c, n, i));
            case "product" -> item.forEach(i -> product(a, b, c, n, i));
            case "window" -> item.forEach(i -> window(a, b, c, n, i));
            case "borders" -> item.forEach(i -> borders(a, b, c, n, i));
            case "ring" -> item.forEach(i -> ring(a, b, c, n, i));
            case "filter" -> item.forEach(i -> filter(a, b, c, n, i));
            case "paths" -> item.forEach(i -> paths(a, b, c, n, i));
            case "residuals" -> item.forEach(i -> residuals(a, b, c, n, i));
            case "neighbours" -> item.forEach(i -> neighbours(a, b, c, n, i));
            case "modular" -> item.forEach(i -> modular(a, b, c, n, i));
            case "offsets" -> item.forEach(i -> offsets(a, b, c, n, i));
            case "clipped" -> item.forEach(i -> clipped(a, b, c, n, i));
            case "radius" -> item.forEach(i -> radius(a, b, c, n, i));
            default -> throw new IllegalArgumentException(name);
        }
    }

    static double[][][] matrices(Random random) {
        double[][][] all = new double[3][ROWS][];
        for (double[][] matrix : all) Arrays.setAll(matrix, i -> random.doubles(COLUMNS).toArray());
        for (int faults = random.nextInt(6); faults > 0; faults--) {
            double[] other = all[random.nextInt(3)][random.nextInt(ROWS)];
            all[random.nextInt(3)][random.nextInt(ROWS)] = switch (random.nextInt(4)) {
                case 0 -> null;
                case 1 -> random.doubles(random.nextInt(COLUMNS)).toArray();
                default -> other;
            };
        }
        if (random.nextInt(6) == 0) all[random.nextInt(2)] = all[2];
        return all;
    }

    /** Takes a number of trials and the names of kernels, and prints what each trial did. */
    public static void main(String[] args) {
        for (String name : Arrays.copyOfRange(args, 1, args.length)) {
            Random random = new Random(name.hashCode());
            for (int trial = Integer.parseInt(args[0]); trial > 0; trial--) {
                double[][][] m = matrices(random);
                int end = COLUMNS + 1 - random.nextInt(trial % 2 == 0 ? 8 : 80);
                int depth = random.nextInt(ROWS + 1); // With none, a product would never fail.
                if (depth > 0 && random.nextInt(20) == 0) end = Integer.MAX_VALUE;
                Bounds n = new Bounds(random.nextInt(3), end, depth);
                String outcome = "";
                try {
                    launch(name, m[0], m[1], m[2], n, random.nextInt(ROWS));
                } catch (NullPointerException e) {
                    outcome = "null";
                } catch (RuntimeException e) {
                    outcome = e.toString();
                }
                System.out.println(name + " " + Arrays.deepHashCode(m) + " " + outcome);
            }
        }
    }
}
