import java.util.Random;
import java.util.stream.IntStream;

/** Edge strength in a grey image with a byte per pixel. size = side of the square image. */
public class Sobel {
    public static final int CPU_SIZE = 6000;
    public static final int GPU_SIZE = 16000;

    public static void run(byte[] source, byte[] target, int width, int height, int gid) {
        int x = gid % width;
        int y = gid / width;
        if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
            target[gid] = 0;
            return;
        }
        int topLeft = pixel(source, width, x - 1, y - 1);
        int top = pixel(source, width, x, y - 1);
        int topRight = pixel(source, width, x + 1, y - 1);
        int left = pixel(source, width, x - 1, y);
        int right = pixel(source, width, x + 1, y);
        int bottomLeft = pixel(source, width, x - 1, y + 1);
        int bottom = pixel(source, width, x, y + 1);
        int bottomRight = pixel(source, width, x + 1, y + 1);
        int across = topRight + 2 * right + bottomRight - topLeft - 2 * left - bottomLeft;
        int down = bottomLeft + 2 * bottom + bottomRight - topLeft - 2 * top - topRight;
        int magnitude = (int) Math.sqrt(across * across + down * down);
        target[gid] = (byte) Math.min(magnitude, 255);
    }

    static int pixel(byte[] image, int width, int x, int y) {
        return image[y * width + x] & 0xff;
    }

    public static int range(int size) {
        return size * size;
    }

    public static Object[] args(int size) {
        Random random = new Random(11);
        byte[] source = new byte[size * size];
        for (int i = 0; i < source.length; i++) {
            source[i] = (byte) (64 + random.nextInt(128));
        }
        return new Object[] {source, new byte[size * size], size, size};
    }

    public static void parallel(Object[] a, int n) {
        byte[] source = (byte[]) a[0], target = (byte[]) a[1];
        int width = (Integer) a[2], height = (Integer) a[3];
        IntStream.range(0, n).parallel().forEach(gid -> run(source, target, width, height, gid));
    }
}
