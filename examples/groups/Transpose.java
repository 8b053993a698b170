import graal_py.api.Range;
import graal_py.api.Work;
import java.util.Arrays;

/**
 * Transposes a matrix whose sides are multiples of 32. A group of 32 by 8 work-items turns a tile in
 * group memory, so that it both reads and writes the matrices along their rows.
 */
public class Transpose {
    static final int TILE = 32;
    static final int ROWS = 8; // Of a group.
    static final int PITCH = TILE + 1; // The padding spreads a column over the banks of a GPU's memory.

    static void run(float[] in, float[] out, int width, int height, int id) {
        float[] tile = Work.groupFloats(TILE * PITCH);
        int x = Work.localId(0), y = Work.localId(1);
        int left = Work.groupId(0) * TILE, top = Work.groupId(1) * TILE;
        for (int row = 0; row < TILE; row += ROWS) {
            tile[(row + y) * PITCH + x] = in[(top + row + y) * width + left + x];
        }
        Work.barrier();
        for (int row = 0; row < TILE; row += ROWS) {
            out[(left + row + y) * height + top + x] = tile[x * PITCH + row + y];
        }
    }

    public static void main(String[] args) {
        int width = 96, height = 64;
        float[] in = new float[width * height], out = new float[in.length], plain = new float[in.length];
        for (int i = 0; i < in.length; i++) {
            in[i] = plain[i % width * height + i / width] = i;
        }
        Range.of(width, height / TILE * ROWS).group(TILE, ROWS).forEach(id -> run(in, out, width, height, id));
        System.out.println("equal to plain loops: " + Arrays.equals(out, plain));
    }
}
