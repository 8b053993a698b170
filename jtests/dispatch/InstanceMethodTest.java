// An instance method reads private fields of the test, and one of its arguments is a field as well.
package jtests.dispatch;

import graal_py.testing.KernelTester;

public class InstanceMethodTest extends KernelTester {
    @Result private int[] out = new int[50];
    @Result private long last;
    private int step = 7;

    private void run(int[] same, int[] other, int gid) {
        same[gid] = gid * step;
        out[gid] += other[gid] + (same == out ? 1000 : 0);
        if (gid == out.length - 1) last = out[gid];
    }

    @Override
    public void runTest() {
        dispatchMethodKernel(out.length, out, new int[out.length]);
    }
}
