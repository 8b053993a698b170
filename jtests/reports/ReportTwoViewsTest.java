// One array reached through two parameters and two wrapper classes is still one array.
package jtests.reports;

import jtests.support.ArgumentsTester;

public class ReportTwoViewsTest extends ArgumentsTester {
    public static final int RANGE = 128;

    static final class Ledger {
        final long[] entries;

        Ledger(long[] entries) {
            this.entries = entries;
        }
    }

    static final class Audit {
        final long[] lines;

        Audit(long[] lines) {
            this.lines = lines;
        }
    }

    public static void run(long[] first, long[] second, long[] seen, int gid) {
        Ledger ledger = new Ledger(first);
        Audit audit = new Audit(second);
        ledger.entries[gid] += 5;
        audit.lines[gid] *= 3;
        seen[gid] = ledger.entries[gid] + (ledger.entries == audit.lines ? 1_000_000 : 0);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        long[] amounts = new long[RANGE];
        for (int i = 0; i < RANGE; i++) amounts[i] = i * 13L - 200;
        return new Object[] {amounts, amounts, new long[RANGE]};
    }
}
