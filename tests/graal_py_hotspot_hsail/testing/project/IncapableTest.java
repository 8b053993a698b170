/** A KernelTester by way of another class, whose assumption fails. */
public class IncapableTest extends PlainTest {
    @Override
    protected boolean supportsRequiredCapabilities() {
        return !canHandleObjectAllocation();
    }
}
