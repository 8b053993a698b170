import java.util.Arrays;
import java.util.stream.IntStream;

/** Each task has a row. In the first three streams its iterations are independent, and in the others they are not. */
public class RowTasks {
    static final int N = 40;

    record Link(int weight, Link next) {}

    static long weigh(Link link, long seed) {
        return link == null || seed % 7 == 0 ? seed : weigh(link.next, seed * 5 + 1) * 3 + link.weight;
    }

    static IntStream rows() {
        return IntStream.range(0, N).parallel();
    }

    public static void main(String[] args) {
        long[][] a = new long[N][N], b = new long[N][N];
        long[] sums = new long[N];
        Link chain = new Link(1, new Link(2, new Link(3, null)));
        rows().forEach(i -> {
            for (int j = 0; j < N - i; j++) {
                for (int sample = 0; sample < i; sample++) a[i][j] += weigh(chain, i * j + sample);
            }
        });
        rows().forEach(i -> {
            for (int j = 0; j < a[0].length; j++) {
                for (int k = 0; k < a.length; k++) b[i][j] += a[i][k] * a[k][j];
            }
        });
        rows().forEach(i -> {
            for (int j = 1; j < N; j++) {
                int[] counts = new int[1 + j % 9];
                for (long value : b[i]) counts[(int) (value >>> j & 0xffff) % counts.length]++;
                a[i][j] = counts[0];
            }
        });
        rows().forEach(i -> {
            for (int j = 1; j < N; j++) b[i][j] += b[i][j - 1];
        });
        rows().forEach(i -> {
            for (int j = 0; j < N; j++) sums[i] = 3 * sums[i] + (a[i][j] += j);
        });
        rows().forEach(i -> {
            int[] seen = new int[2 + i];
            for (int j = 0; j < N; j++) a[i][j] += seen[j % seen.length]++;
        });
        rows().forEach(i -> {
            sums[i]++;
            for (int j = 0; j < N; j++) b[i][j] ^= j;
        });
        System.out.println(Arrays.deepToString(new Object[] {a, b, sums}));
    }
}
