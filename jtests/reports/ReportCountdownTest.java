// Pre-increment and pre-decrement inside loop conditions and subscripts, mixed with continue.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportCountdownTest extends ArgumentsTester {
    public static final int RANGE = 80;

    public static void run(int[] table, int[] fuel, int[] score, int gid) {
        int left = gid % 13, cursor = -1, sum = 0;
        while (--left > 0) {
            if (table[++cursor] % 3 == 0) continue;
            int tries = 0;
            do {
                if ((++sum & 1) == 0) continue;
                sum += table[cursor];
            } while (++tries < left && --fuel[gid] > 0);
        }
        score[gid] = sum * 100 + left + ++cursor;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] fuel = new int[RANGE];
        for (int i = 0; i < RANGE; i++) fuel[i] = i % 29;
        return new Object[] {new int[] {4, 9, 2, 7, 12, 5, 1, 6, 8, 11, 3, 10}, fuel, new int[RANGE]};
    }
}
