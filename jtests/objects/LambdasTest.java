// LambdasTest capture values of both widths and arrays, return other lambdas and compose.
package jtests.objects;

import static jtests.support.Inputs.intsIn;

import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import jtests.support.ArgumentsTester;

public class LambdasTest extends ArgumentsTester {
    public static final int RANGE = 110;

    static IntUnaryOperator adder(int amount) {
        return x -> x + amount;
    }

    static int repeat(IntUnaryOperator f, int times, int x) {
        for (int i = 0; i < times; i++) x = f.applyAsInt(x);
        return x;
    }

    public static void run(int[] in, long salt, int[] out, int gid) {
        double factor = gid * 0.25;
        int[] calls = {0};
        IntUnaryOperator scale = x -> {
            calls[0]++;
            return (int) (x * factor + (salt >> 40)) % 1000 + in[gid];
        };
        IntUnaryOperator chosen = gid % 3 == 0 ? scale : gid % 3 == 1 ? adder(gid) : x -> ~x;
        IntFunction<IntUnaryOperator> curried = a -> b -> a * 100 - b;
        out[4 * gid] = repeat(chosen, gid % 5, 7);
        out[4 * gid + 1] = chosen.andThen(scale).applyAsInt(3);
        out[4 * gid + 2] = curried.apply(gid).applyAsInt(in[gid]);
        out[4 * gid + 3] = calls[0];
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {intsIn(RANGE, -99, 99, 1), 0x123456789abcdefL, new int[4 * RANGE]};
    }
}
