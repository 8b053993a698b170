// multianewarray with all or only some dimensions given, and with a zero dimension.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class MultiNewArrayTest extends ArgumentsTester {
    public static final int RANGE = 72;

    public static void run(int[] out, int gid) {
        int n = gid % 4, m = 1 + gid % 3;
        int[][][] cube = new int[m][n][2];
        long[][][] partial = new long[2][m][];
        int sum = 0;
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) cube[i][j][(i + j) & 1] += gid + 10 * i + j;
        }
        for (int[][] plane : cube) {
            for (int[] row : plane) sum = sum * 7 + row[0] - row[1];
        }
        partial[1][m - 1] = new long[] {gid};
        out[6 * gid] = sum;
        out[6 * gid + 1] = cube[m - 1].length;
        out[6 * gid + 2] = partial[0][m - 1] == null ? 1 : 0;
        out[6 * gid + 3] = (int) partial[1][m - 1][0];
        out[6 * gid + 4] = partial[0] != partial[1] ? 1 : 0;
        out[6 * gid + 5] = (Object) cube[0] instanceof int[][] ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[6 * RANGE]};
    }
}
