// Operations on constants that only meet after inlining fold by Java's rules, not Python's.
package jtests.core;

import jtests.support.ArgumentsTester;

public class ConstantFoldingTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(long[] whole, double[] real, int gid) {
        whole[13 * gid] = div(-7, 2);
        whole[13 * gid + 1] = rem(-7, 2);
        whole[13 * gid + 2] = div(Integer.MIN_VALUE, -1);
        whole[13 * gid + 3] = mul(65537, 65537);
        whole[13 * gid + 4] = shl(1, 33);
        whole[13 * gid + 5] = shl(1, 31);
        whole[13 * gid + 6] = ushr(-1, 28);
        whole[13 * gid + 7] = ushr(-1L, 65);
        whole[13 * gid + 8] = toInt(Double.NaN);
        whole[13 * gid + 9] = toInt(1e20);
        whole[13 * gid + 10] = toInt(-2.9);
        whole[13 * gid + 11] = less(Double.NaN, 1) ? 1 : 0;
        whole[13 * gid + 12] = gid < 0 ? div(1, 0) : 9;
        real[9 * gid] = add(16777216f, 1f);
        real[9 * gid + 1] = add(0.1f, 0.2f);
        real[9 * gid + 2] = add(3e38f, 3e38f);
        real[9 * gid + 3] = div(1.0, -0.0);
        real[9 * gid + 4] = div(0.0, 0.0);
        real[9 * gid + 5] = rem(-5.5, 2.0);
        real[9 * gid + 6] = rem(1.0, 0.0);
        real[9 * gid + 7] = rem(-4.0, 2.0);
        real[9 * gid + 8] = toFloat((1L << 60) + (1L << 36) + 1);
    }

    static int div(int a, int b) {
        return a / b;
    }

    static int rem(int a, int b) {
        return a % b;
    }

    static int mul(int a, int b) {
        return a * b;
    }

    static int shl(int a, int b) {
        return a << b;
    }

    static int ushr(int a, int b) {
        return a >>> b;
    }

    static long ushr(long a, int b) {
        return a >>> b;
    }

    static int toInt(double a) {
        return (int) a;
    }

    static float toFloat(long a) {
        return a;
    }

    static boolean less(double a, double b) {
        return a < b;
    }

    static float add(float a, float b) {
        return a + b;
    }

    static double div(double a, double b) {
        return a / b;
    }

    static double rem(double a, double b) {
        return a % b;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new long[13 * RANGE], new double[9 * RANGE]};
    }
}
