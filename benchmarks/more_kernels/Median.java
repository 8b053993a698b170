import java.util.Random;
import java.util.stream.IntStream;

/** A 3x3 median filter that sorts its window in a local array. size = side of the square image. */
public class Median {
    public static final int CPU_SIZE = 1400;
    public static final int GPU_SIZE = 8192;

    public static void run(int[] source, int[] target, int width, int height, int gid) {
        int x = gid % width;
        int y = gid / width;
        int[] window = new int[9];
        int count = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                int row = Math.min(Math.max(y + dy, 0), height - 1);
                int column = Math.min(Math.max(x + dx, 0), width - 1);
                window[count++] = source[row * width + column];
            }
        }
        sort(window);
        target[gid] = window[4];
    }

    static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int value = values[i];
            int j = i - 1;
            while (j >= 0 && values[j] > value) {
                values[j + 1] = values[j];
                j--;
            }
            values[j + 1] = value;
        }
    }

    public static int range(int size) {
        return size * size;
    }

    public static Object[] args(int size) {
        Random random = new Random(12);
        int[] source = new int[size * size];
        for (int i = 0; i < source.length; i++) {
            source[i] = random.nextInt(256);
        }
        return new Object[] {source, new int[size * size], size, size};
    }

    public static void parallel(Object[] a, int n) {
        int[] source = (int[]) a[0], target = (int[]) a[1];
        int width = (Integer) a[2], height = (Integer) a[3];
        IntStream.range(0, n).parallel().forEach(gid -> run(source, target, width, height, gid));
    }
}
