package demo;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import graal_py.testing.KernelTester;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class FiveTest extends KernelTester {
    @Result long[] out;

    @BeforeEach
    void allocate() {
        out = new long[4];
    }

    @Override
    public void runTest() {
        dispatchLambdaKernel(4, i -> out[i] = i);
    }

    @Test
    void agrees() {
        testGeneratedHsail();
    }

    @Test
    @Disabled
    void disabled() {}

    @Test
    void assumesInlining() {
        assumeTrue(aggressiveInliningEnabled(), "calls are real");
    }
}
