// Static, bound, unbound and constructor references, with the boxing and widening they imply.
package jtests.objects;

import static jtests.support.Inputs.ints;

import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;
import jtests.support.ArgumentsTester;

public class MethodReferencesTest extends ArgumentsTester {
    public static final int RANGE = 90;

    static class Counter {
        int value;

        Counter(int value) {
            this.value = value;
        }

        int next() {
            return ++value;
        }
    }

    static long square(long x) {
        return x * x;
    }

    public static void run(int[] in, long[] out, int gid) {
        IntBinaryOperator larger = Math::max;
        IntToLongFunction widened = MethodReferencesTest::square;
        Function<Integer, Counter> make = Counter::new;
        IntFunction<long[]> array = long[] ::new;
        Counter counter = make.apply(in[gid]);
        IntSupplier bound = counter::next;
        Function<Counter, Integer> unbound = Counter::next;
        out[5 * gid] = larger.applyAsInt(in[gid], gid);
        out[5 * gid + 1] = widened.applyAsLong(in[gid]);
        out[5 * gid + 2] = bound.getAsInt();
        out[5 * gid + 3] = unbound.apply(counter);
        out[5 * gid + 4] = array.apply(gid % 5).length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(RANGE, 1), new long[5 * RANGE]};
    }
}
