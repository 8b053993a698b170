// An uncaught user exception has its computed message and the line where it was created, not rethrown.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class UncaughtUserExceptionTest extends ArgumentsTester {
    public static final int RANGE = 200;

    static final class OutOfStock extends RuntimeException {
        OutOfStock(int item, long missing) {
            super("item " + item + " is short by " + missing);
        }
    }

    static void take(int[] stock, int item, int amount) {
        if (stock[item] < amount) {
            RuntimeException e = new OutOfStock(item, amount - stock[item]);
            stock[item] = 0;
            throw e;
        }
        stock[item] -= amount;
    }

    public static void run(int[] stock, int[] stage, int gid) {
        try {
            take(stock, gid, gid / 4);
            stage[gid] = 1;
        } catch (OutOfStock e) {
            stage[gid] = 2;
            throw e;
        }
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE, 15, 80, 1), new int[RANGE]};
    }
}
