// Collections during a launch keep what the JVM's objects have come to refer to.
package jtests.bridge;

import graal_py.testing.KernelTester;

public class GarbageTest extends KernelTester {
    @Result int[][] kept = new int[600][];

    void run(int gid) {
        int[] scratch = new int[50_000 + gid];
        scratch[gid] = gid;
        kept[gid] = gid == 7 ? scratch : new int[] {scratch[gid], scratch.length};
    }

    @Override
    public void runTest() {
        dispatchMethodKernel(kept.length);
    }
}
