// A static method under another name, with numeric arguments that need converting.
package jtests.dispatch;

import graal_py.testing.KernelTester;

public class StaticMethodTest extends KernelTester {
    @Result double[] out = new double[40];

    static void blend(double[] out, byte b, char c, short s, long l, float f, double d, boolean negate, int gid) {
        double value = (b + c + s) * f + l * d + gid;
        out[gid] = negate ? -value : value;
    }

    @Override
    public String getTestMethodName() {
        return "blend";
    }

    @Override
    public void runTest() {
        dispatchMethodKernel(out.length, out, -3, 65, 1000, 7, 0.1, 2.5f, true);
    }
}
