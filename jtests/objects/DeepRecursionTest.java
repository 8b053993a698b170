// Direct and mutual recursion about 500 frames deep, with work left to do after each return.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class DeepRecursionTest extends ArgumentsTester {
    public static final int RANGE = 64;

    public static void run(long[] out, int gid) {
        out[2 * gid] = descend(8 * gid - gid / 16, gid);
        out[2 * gid + 1] = ping(3 * gid);
    }

    static long descend(int n, long salt) {
        if (n <= 0) return salt;
        long mine = salt * 31 + n;
        return descend(n - 1, mine) * 3 ^ mine;
    }

    static int ping(int n) {
        return n == 0 ? 1 : pong(n - 1, 0.5f * n) + n;
    }

    static int pong(int n, float weight) {
        return n == 0 ? 2 : ping(n - 1) * 3 - (int) weight;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new long[2 * RANGE]};
    }
}
