package demo;

import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeFalse;

import graal_py.testing.KernelTester;
import org.junit.Before;
import org.junit.Ignore;
import org.junit.Test;

public class FourTest extends KernelTester {
    static int divisor = 1;
    @Result int[] out;

    @Before
    public void allocate() {
        out = new int[4];
    }

    @Override
    public void runTest() {
        dispatchLambdaKernel(4, i -> out[i] = i / divisor);
    }

    @Test
    public void agrees() {
        testGeneratedHsailUsingLambdaMethod();
        assertEquals(3, out[3]);
    }

    @Test(expected = ArithmeticException.class)
    public void throwsAsExpected() {
        divisor = 0;
        testGeneratedHsail();
    }

    @Test(expected = ArithmeticException.class)
    public void throwsNothing() {
        testGeneratedHsail();
    }

    @Test
    @Ignore("not today")
    public void ignored() {}

    @Test
    public void assumesHardware() {
        assumeFalse(runningOnSimulator());
    }

    @Test
    public void crashes() {
        System.out.println("last words");
        Runtime.getRuntime().halt(3);
    }

    @Test(timeout = 1)
    public void hangs() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
    }
}
