package ported.infra;

import graal_py.testing.KernelTester;
import java.util.Arrays;

/** Accepts its results in any order. The device's run writes them backwards. */
public abstract class Shuffled extends KernelTester {
    private static int runs;
    @Result protected int[] out = new int[4];

    protected abstract int value(int gid, boolean isSecondRun);

    void run(boolean isSecondRun, int gid) {
        out[isSecondRun ? 3 - gid : gid] = value(gid, isSecondRun);
    }

    @Override
    public void runTest() {
        dispatchMethodKernel(out.length, ++runs == 2);
    }

    @Override
    protected void assertDeepEquals(Object expected, Object actual) {
        Arrays.sort((int[]) actual);
        super.assertDeepEquals(expected, actual);
    }
}
