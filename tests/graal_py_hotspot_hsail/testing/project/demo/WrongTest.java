package demo;

import graal_py.testing.KernelTester;
import java.util.function.BiConsumer;
import org.junit.Test;

/** Each kernel is told whether this is the first run, which is the JVM's, or the second. */
public class WrongTest extends KernelTester {
    static class Cell {
        int value;
        Cell next = this;
    }

    static class Lenient extends Cell {
        @Override
        public boolean equals(Object other) {
            return other instanceof Lenient;
        }
    }

    static BiConsumer<WrongTest, Integer> dispatch;
    static int runs;
    static double delta;

    @Result static final int[] SHARED = new int[4];
    @Result int[] ints = new int[4];
    @Result float[] floats = new float[4];
    @Result Cell[] cells = {new Cell(), new Lenient()};

    @Override
    protected int ulpsDelta() {
        return 1;
    }

    @Override
    protected double equalFloatsOrDoublesDelta() {
        return delta;
    }

    @Override
    public void runTest() {
        cells[0].next = new Cell();
        dispatch.accept(this, runs++);
    }

    private void check(BiConsumer<WrongTest, Integer> kernel) {
        dispatch = kernel;
        testGeneratedHsail();
    }

    private void setFloat(float value) {
        dispatchLambdaKernel(1, i -> floats[2] = value);
    }

    @Test
    public void element() {
        check((test, run) -> test.dispatchLambdaKernel(4, i -> test.ints[i] = i == 3 ? run : 0));
    }

    @Test
    public void staticElement() {
        check((test, run) -> test.dispatchLambdaKernel(1, i -> SHARED[1] = run));
    }

    @Test
    public void field() {
        check((test, run) -> test.dispatchLambdaKernel(1, i -> test.cells[0].next.value = run));
    }

    @Test
    public void ownEquals() {
        check((test, run) -> test.dispatchLambdaKernel(1, i -> test.cells[1].value = run));
    }

    @Test
    public void oneUlp() {
        check((test, run) -> test.setFloat(1 + run * Math.ulp(1f)));
    }

    @Test
    public void twoUlps() {
        check((test, run) -> test.setFloat(1 + 2 * run * Math.ulp(1f)));
    }

    @Test
    public void withinDelta() {
        delta = 0.5;
        check((test, run) -> test.setFloat(1 + run * 0.25f));
    }

    @Test
    public void signOfZero() {
        check((test, run) -> test.setFloat(run == 0 ? 0f : -0f));
    }

    @Test(expected = ArithmeticException.class)
    public void missingException() {
        check((test, run) -> test.dispatchLambdaKernel(1, i -> test.ints[0] = 0 / run));
    }

    @Test(expected = ArithmeticException.class)
    public void otherWorkItem() {
        check((test, run) -> test.dispatchLambdaKernel(2, i -> test.ints[i] = 0 / (i - run)));
    }

    @Test
    public void refusalIsCaught() {
        check((test, run) -> {
            try {
                test.dispatchLambdaKernel(1, i -> System.out.flush());
            } catch (Throwable swallowed) {
                return;
            }
        });
    }

    @Test
    public void races() {
        check((test, run) -> test.dispatchLambdaKernel(2, i -> test.ints[0] = i));
    }
}
