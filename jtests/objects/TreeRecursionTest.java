// Doubly recursive calls keep int, long and double values alive across both calls.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class TreeRecursionTest extends ArgumentsTester {
    public static final int RANGE = 70;

    public static void run(long[] whole, double[] real, int gid) {
        whole[gid] = fibonacci(gid % 11) + ackermann(2, gid % 4);
        real[gid] = area(0, gid, gid % 5);
    }

    static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int ackermann(int m, int n) {
        if (m == 0) return n + 1;
        return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    static double area(double low, double high, int depth) {
        double middle = (low + high) / 2;
        if (depth == 0) return middle * middle * (high - low);
        return area(low, middle, depth - 1) + area(middle, high, depth - 1);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new long[RANGE], new double[RANGE]};
    }
}
