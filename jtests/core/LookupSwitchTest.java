// lookupswitch with sparse and extreme keys, inside a loop, and a switch with only a default.
package jtests.core;

import jtests.support.ArgumentsTester;

public class LookupSwitchTest extends ArgumentsTester {
    public static final int RANGE = 130;

    public static void run(int[] keys, int[] out, int gid) {
        int r = 1;
        for (int delta = -1; delta <= 1; delta++) {
            switch (keys[gid] + delta) {
                case Integer.MIN_VALUE: r = r * 11 + 1; break;
                case -1000000: r = r * 11 + 2;
                case -1: r = r * 11 + 3; continue;
                case 0: r = -r; break;
                case 65536: r = r * 11 + 5; break;
                case Integer.MAX_VALUE: r = r * 11 + 6; break;
                default: r *= 3;
            }
            switch (r) {
                default: r ^= 0x100;
            }
        }
        out[gid] = r;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] near = {Integer.MIN_VALUE, -1000000, -1, 0, 65536, Integer.MAX_VALUE, 12345},
              keys = new int[RANGE];
        for (int i = 0; i < RANGE; i++) keys[i] = near[i % 7] + i / 7 % 5 - 2;
        return new Object[] {keys, new int[RANGE]};
    }
}
