// quick: 20 10
// cpu: 1100 4000
// gpu: 4000 3000
import java.util.Arrays;
import java.util.stream.IntStream;

/** Waves on a pond of uneven depth, in three grids of floats that take turns. */
public class Ripples {
    public static void main(String[] args) {
        int side = Integer.parseInt(args[0]);
        float[][] speed = new float[side][side];
        float[][][] grids = new float[3][side][side];
        for (int y = 0; y < side; y++) for (int x = 0; x < side; x++) speed[y][x] = 0.1f + (x * 7 + y * 3) % 50 / 400f;
        for (float[][] grid : grids) for (int y = 0; y < side; y++) for (int x = 0; x < side; x++) grid[y][x] = 1 + (x ^ y) % 9 / 90f;
        for (int step = 0; step < Integer.parseInt(args[1]); step++) {
            float[][] before = grids[step % 3], now = grids[(step + 1) % 3], next = grids[(step + 2) % 3];
            now[side / 3][side / 2] = 1 + step % 40 / 20f;
            IntStream.range(1, side - 1).parallel().forEach(y -> {
                float[] row = now[y];
                for (int x = 1; x < side - 1; x++) {
                    float curve = row[x - 1] + row[x + 1] + now[y - 1][x] + now[y + 1][x] - 4 * row[x];
                    next[y][x] = row[x] + 0.999f * (row[x] - before[y][x]) + speed[y][x] * curve;
                }
            });
        }
        System.out.println(Arrays.deepHashCode(grids));
    }
}
