import java.util.Random;
import java.util.stream.IntStream;

/** One generation of Conway's Game of Life on a torus. size = side of the square board. */
public class Life {
    public static final int CPU_SIZE = 2500;
    public static final int GPU_SIZE = 10000;

    public static void run(int[] board, int[] next, int width, int height, int gid) {
        int x = gid % width;
        int y = gid / width;
        int neighbours = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                if (dx != 0 || dy != 0) {
                    neighbours += board[(y + dy + height) % height * width + (x + dx + width) % width];
                }
            }
        }
        next[gid] = neighbours == 3 || (neighbours == 2 && board[gid] == 1) ? 1 : 0;
    }

    public static int range(int size) {
        return size * size;
    }

    public static Object[] args(int size) {
        Random random = new Random(17);
        int[] board = new int[size * size];
        for (int i = 0; i < board.length; i++) {
            board[i] = random.nextFloat() < 0.3f ? 1 : 0;
        }
        return new Object[] {board, new int[size * size], size, size};
    }

    public static void parallel(Object[] a, int n) {
        int[] board = (int[]) a[0], next = (int[]) a[1];
        int width = (Integer) a[2], height = (Integer) a[3];
        IntStream.range(0, n).parallel().forEach(gid -> run(board, next, width, height, gid));
    }
}
