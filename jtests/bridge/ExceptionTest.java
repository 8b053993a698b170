// A work-item's exception is a real one, with its fields, its cause and the device's frames.
package jtests.bridge;

import graal_py.testing.KernelTester;

public class ExceptionTest extends KernelTester {
    static class Rejected extends Exception {
        final int[] evidence;

        Rejected(int[] evidence, Throwable cause) {
            super("rejected", cause);
            this.evidence = evidence;
        }
    }

    @Result int[] out = new int[10];
    @Result Throwable thrown;
    @Result String lines;
    @Result boolean sharesEvidence;

    void run(int[] missing, int gid) throws Rejected {
        out[gid] = gid;
        try {
            if (gid % 4 == 3) out[gid] = missing[0];
        } catch (NullPointerException e) {
            throw new Rejected(out, e);
        }
    }

    @Override
    public void runTest() {
        try {
            dispatchMethodKernel(out.length, (Object) null);
        } catch (Exception e) {
            thrown = e;
            lines = e.getStackTrace()[0].getLineNumber() + " " + e.getCause().getStackTrace()[0].getLineNumber();
            sharesEvidence = ((Rejected) e).evidence == out;
        }
    }
}
