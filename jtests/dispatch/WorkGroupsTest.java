// A method and a lambda run over ranges of two dimensions, and share memory within their groups.
package jtests.dispatch;

import graal_py.api.Atomic;
import graal_py.api.Range;
import graal_py.api.Work;
import graal_py.testing.KernelTester;

public class WorkGroupsTest extends KernelTester {
    @Result int[] mirrored = new int[48];
    @Result double[] totals = new double[3];

    void run(int offset, int id) {
        int[] row = Work.groupInts(8);
        row[Work.localId(1) * 4 + Work.localId(0)] = id + offset;
        Work.barrier();
        mirrored[id] = row[7 - Work.localId(1) * 4 - Work.localId(0)];
    }

    @Override
    public void runTest() {
        dispatchMethodKernel(Range.of(12, 4).group(4, 2), 100);
        dispatchLambdaKernel(Range.of(6, 8).group(2, 8), id -> Atomic.getAndAdd(totals, Work.groupId(0), mirrored[id] / 2.0));
    }
}
