// The work-item that holds a spin lock gets to run while the others wait for it.
package jtests.dispatch;

import graal_py.testing.KernelTester;
import java.util.concurrent.atomic.AtomicInteger;

public class SpinLockCallTest extends KernelTester {
    @Result long[] total = new long[1];

    @Override
    public void runTest() {
        AtomicInteger lock = new AtomicInteger();
        dispatchLambdaKernel(70, i -> {
            for (int round = 0; round <= i % 3; round++) {
                while (!lock.compareAndSet(0, 1)) {}
                total[0] += i;
                lock.set(0);
            }
        });
    }
}
