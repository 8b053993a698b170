// Long else-if ladders of equality tests, one with dense keys and one with sparse keys.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportTariffLadderTest extends ArgumentsTester {
    public static final int RANGE = 220;

    static int dense(int zone, int kg) {
        if (zone == 1) return kg + 4;
        else if (zone == 2) return kg * 2;
        else if (zone == 3) return kg - 9;
        else if (zone == 4) return kg << 2;
        else if (zone == 5) return kg ^ 21;
        else if (zone == 6) return kg / 3;
        else if (zone == 7) return kg % 7;
        else if (zone == 8) return -kg;
        else if (zone == 9) return kg * kg;
        else if (zone == 10) return kg | 64;
        else if (zone == 11) return kg >> 1;
        else if (zone == 12) return 500 - kg;
        else if (zone == 13) return kg & 12;
        else if (zone == 14) return 77;
        return 0;
    }

    public static void run(int[] zones, int[] routes, int[] cost, int gid) {
        int route = routes[gid], extra;
        if (route == -4000) extra = 3;
        else if (route == -17) extra = 5;
        else if (route == 0) extra = 8;
        else if (route == 19) extra = 13;
        else if (route == 230) extra = 21;
        else if (route == 999) extra = 34;
        else if (route == 4096) extra = 55;
        else if (route == 32768) extra = 89;
        else if (route == 70001) extra = 144;
        else if (route == 1 << 20) extra = 233;
        else if (route == 1 << 27) extra = 377;
        else if (route == Integer.MAX_VALUE) extra = 610;
        else if (route == Integer.MIN_VALUE) extra = 987;
        else extra = 1;
        cost[gid] = dense(zones[gid], gid + 10) * 1000 + extra;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        int[] keys = {-4000, -17, 0, 19, 230, 999, 4096, 32768, 70001, 1 << 20, 1 << 27,
                      Integer.MAX_VALUE, Integer.MIN_VALUE, 18, -1};
        int[] zones = new int[RANGE], routes = new int[RANGE];
        for (int i = 0; i < RANGE; i++) {
            zones[i] = i % 17 - 1;
            routes[i] = keys[i % keys.length];
        }
        return new Object[] {zones, routes, new int[RANGE]};
    }
}
