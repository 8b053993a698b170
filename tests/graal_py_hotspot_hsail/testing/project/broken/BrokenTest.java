/** Does not compile. */
public class BrokenTest extends graal_py.testing.KernelTester {
    @Override
    public void runTest() {
        missing();
    }
}
