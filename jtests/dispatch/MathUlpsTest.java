// Math's routines may each be an ulp from the exact value, and so may the JVM's.
package jtests.dispatch;

import graal_py.testing.KernelTester;

public class MathUlpsTest extends KernelTester {
    @Result double[][] out = new double[64][];

    @Override
    protected int ulpsDelta() {
        return 1;
    }

    @Override
    public void runTest() {
        dispatchLambdaKernel(out.length, i -> {
            double x = 0.37 * i + 0.01;
            out[i] = new double[] {Math.sin(x), Math.cos(x), Math.exp(x), Math.log(x), Math.atan(x)};
        });
    }
}
