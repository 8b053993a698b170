// Static, bound and unbound method references, one that unboxes, and an anonymous class.
package jtests.dispatch;

import java.util.function.IntConsumer;
import jtests.support.LambdaTester;

public class FunctionFormsTest extends LambdaTester {
    static class Counter {
        long count;

        void advance() {
            count = 3 * count + 1;
        }
    }

    @Result static int[] squares;
    @Result Counter[] counters;
    @Result long[] marks;

    static void square(int i) {
        squares[i] = i * i;
    }

    void create(int i) {
        counters[i] = new Counter();
        counters[i].count = squares[i];
    }

    void mark(long i) {
        marks[(int) i] = counters[(int) i].count;
    }

    @Override
    public void runTest() {
        squares = new int[12];
        counters = new Counter[12];
        marks = new long[12];
        dispatchLambdaKernel(12, FunctionFormsTest::square);
        dispatchLambdaKernel(12, this::create);
        dispatchLambdaKernel(counters, Counter::advance);
        this.<Integer>dispatchLambdaKernel(new Integer[] {1, 5, 11}, this::mark);
        dispatchLambdaKernel(12, new IntConsumer() {
            @Override
            public void accept(int i) {
                marks[i] -= i;
            }
        });
    }
}
