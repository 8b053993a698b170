// Static fields come from the JVM at each launch, and a class is initialised before its first.
package jtests.bridge;

import graal_py.testing.KernelTester;

public class StaticsTest extends KernelTester {
    static class Late {
        static final long STAMP = System.getProperty("java.home").length(); // No interpreter could.
        static final int[] TABLE = {5, 6, 7};
    }

    @Result static int threshold;
    @Result static Object kept;
    @Result static final long[] OUT = new long[9];

    static void run(int gid) {
        OUT[gid] += gid > threshold ? Late.STAMP : Late.TABLE[gid % 3];
        if (gid == 0) kept = new int[] {threshold};
    }

    @Override
    public void runTest() {
        threshold += 2;
        dispatchMethodKernel(OUT.length);
        threshold += 3;
        dispatchMethodKernel(OUT.length);
    }
}
