// Loads and stores through float[][] rows, with lengths taken from the arrays.
package jtests.objects;

import static jtests.support.Inputs.floatsIn;

import jtests.support.ArgumentsTester;

public class MatrixMultiply2DTest extends ArgumentsTester {
    public static final int RANGE = 143;

    public static void run(float[][] a, float[][] b, float[][] c, int gid) {
        int row = gid / c[0].length, column = gid % c[0].length;
        float sum = 0;
        for (int k = 0; k < b.length; k++) sum += a[row][k] * b[k][column];
        c[row][column] = sum;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {matrix(11, 7, 100), matrix(7, 13, 200), new float[11][13]};
    }

    private static float[][] matrix(int rows, int columns, long seed) {
        float[][] m = new float[rows][];
        for (int i = 0; i < rows; i++) m[i] = floatsIn(columns, -1, 1, seed + i);
        return m;
    }
}
