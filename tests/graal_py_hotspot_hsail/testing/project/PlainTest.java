import graal_py.testing.KernelTester;

/** Needs no JUnit. */
public class PlainTest extends KernelTester {
    @Result int[] out = new int[4];

    void run(int gid) {
        out[gid] = gid;
    }

    @Override
    public void runTest() {
        dispatchMethodKernel(out.length);
    }
}
