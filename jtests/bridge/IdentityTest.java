// Cached boxes, literals, enum constants and classes are the same objects on both sides.
package jtests.bridge;

import graal_py.testing.KernelTester;
import java.util.concurrent.TimeUnit;

public class IdentityTest extends KernelTester {
    enum Suit {
        CLUBS,
        HEARTS {}
    }

    @Result boolean[] onDevice = new boolean[9];
    @Result boolean[] onReturn = new boolean[9];

    static Object[] constants(int small) {
        return new Object[] {
            small, (long) small, (char) small, small > 0, "lone \ud800",
            Suit.HEARTS, TimeUnit.DAYS, Suit[].class, small + 999
        };
    }

    static void run(Object[] given, Object[] made, boolean[] same, int small, int gid) {
        made[gid] = constants(small)[gid];
        same[gid] = made[gid] == given[gid];
    }

    @Override
    public void runTest() {
        Object[] given = constants(100), made = new Object[given.length];
        dispatchMethodKernel(given.length, given, made, onDevice, 100);
        for (int i = 0; i < given.length; i++) onReturn[i] = made[i] == given[i];
    }
}
