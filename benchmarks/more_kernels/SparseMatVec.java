import java.util.Random;
import java.util.stream.IntStream;

/** y = A x for a banded matrix in compressed sparse rows, 1 to 32 entries each. size = rows. */
public class SparseMatVec {
    public static final int CPU_SIZE = 600_000;
    public static final int GPU_SIZE = 1 << 22;

    public static void run(int[] rowStarts, int[] columns, float[] values, float[] x, float[] y, int gid) {
        float sum = 0;
        for (int i = rowStarts[gid]; i < rowStarts[gid + 1]; i++) {
            sum += values[i] * x[columns[i]];
        }
        y[gid] = sum;
    }

    public static int range(int size) {
        return size;
    }

    public static Object[] args(int size) {
        Random random = new Random(18);
        int[] rowStarts = new int[size + 1];
        float[] x = new float[size];
        for (int row = 0; row < size; row++) {
            rowStarts[row + 1] = rowStarts[row] + 1 + random.nextInt(32);
            x[row] = random.nextFloat();
        }
        int[] columns = new int[rowStarts[size]];
        float[] values = new float[rowStarts[size]];
        for (int row = 0; row < size; row++) {
            int column = row;
            for (int i = rowStarts[row]; i < rowStarts[row + 1]; i++) {
                columns[i] = column % size;
                values[i] = random.nextFloat() - 0.5f;
                column += 1 + random.nextInt(1024);
            }
        }
        return new Object[] {rowStarts, columns, values, x, new float[size]};
    }

    public static void parallel(Object[] a, int n) {
        int[] rowStarts = (int[]) a[0], columns = (int[]) a[1];
        float[] values = (float[]) a[2], x = (float[]) a[3], y = (float[]) a[4];
        IntStream.range(0, n).parallel().forEach(gid -> run(rowStarts, columns, values, x, y, gid));
    }
}
