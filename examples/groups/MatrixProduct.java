import graal_py.api.Range;
import graal_py.api.Work;
import java.util.Arrays;
import java.util.Random;

/**
 * Multiplies two square matrices whose side is a multiple of 128. A group of 16 by 16 work-items makes
 * a tile of 128 by 128 results. It copies the strips of a and b that it needs to group memory, a piece
 * at a time, so that each element which it reads serves 128 results.
 */
public class MatrixProduct {
    static final int SIDE = 16; // Of a group.
    static final int EACH = 8; // A work-item makes EACH by EACH results.
    static final int TILE = SIDE * EACH;
    static final int DEPTH = 16; // Of a piece.
    static final int PITCH = TILE + 4; // The padding spreads a column over the banks of a GPU's memory.

    static void run(float[] a, float[] b, float[] c, int n, int id) {
        float[] pieceOfA = Work.groupFloats(DEPTH * PITCH);
        float[] pieceOfB = Work.groupFloats(DEPTH * TILE);
        int x = Work.localId(0), y = Work.localId(1);
        int top = Work.groupId(1) * TILE, left = Work.groupId(0) * TILE;
        float[] sums = new float[EACH * EACH];
        for (int start = 0; start < n; start += DEPTH) {
            for (int i = 0; i < EACH; i++) {
                pieceOfA[x * PITCH + y + i * SIDE] = a[(top + y + i * SIDE) * n + start + x];
                pieceOfB[y * TILE + x + i * SIDE] = b[(start + y) * n + left + x + i * SIDE];
            }
            Work.barrier();
            for (int k = 0; k < DEPTH; k++) {
                for (int i = 0; i < EACH; i++) {
                    for (int j = 0; j < EACH; j++) {
                        float ofA = pieceOfA[k * PITCH + y * EACH + i];
                        float ofB = pieceOfB[k * TILE + x + j * SIDE];
                        sums[i * EACH + j] = Math.fma(ofA, ofB, sums[i * EACH + j]);
                    }
                }
            }
            Work.barrier();
        }
        for (int i = 0; i < EACH; i++) {
            for (int j = 0; j < EACH; j++) {
                c[(top + y * EACH + i) * n + left + x + j * SIDE] = sums[i * EACH + j];
            }
        }
    }

    public static void main(String[] args) {
        int n = 256;
        float[] a = new float[n * n], b = new float[n * n], c = new float[n * n], plain = new float[n * n];
        Random random = new Random(1);
        for (int i = 0; i < n * n; i++) {
            a[i] = random.nextFloat();
            b[i] = random.nextFloat();
        }
        Range.of(n / EACH, n / EACH).group(SIDE, SIDE).forEach(id -> run(a, b, c, n, id));
        for (int i = 0; i < n * n; i++) {
            for (int k = 0; k < n; k++) {
                plain[i] = Math.fma(a[i / n * n + k], b[k * n + i % n], plain[i]);
            }
        }
        System.out.println("equal to plain loops: " + Arrays.equals(c, plain));
    }
}
