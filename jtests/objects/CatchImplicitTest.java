// Handlers catch the JVM's own exceptions by type and see the locals as they were at the fault.
package jtests.objects;

import static jtests.support.Inputs.ints;
import static jtests.support.Inputs.intsIn;

import jtests.support.ArgumentsTester;

public class CatchImplicitTest extends ArgumentsTester {
    public static final int RANGE = 160;

    public static void run(int[] table, int[] none, int[] in, long[] out, int gid) {
        int x = in[gid], step = 0;
        long wide = gid;
        double real = 0.5;
        for (int i = 0; i < 3; i++, x /= 3) {
            try {
                step++;
                wide += table[x % 6];
                real *= 3;
                step += 10;
                wide *= 100 / (x % 5);
                step += 100;
                if (x % 4 == 0) real += none[0];
                step += 1000;
            } catch (ArithmeticException | NullPointerException e) {
                wide -= e instanceof ArithmeticException ? 1 : 2;
            } catch (IndexOutOfBoundsException e) {
                real += step;
            }
        }
        out[3 * gid] = step;
        out[3 * gid + 1] = wide;
        out[3 * gid + 2] = (long) (real * 2);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {ints(5, 1), null, intsIn(RANGE, 0, 1000, 2), new long[3 * RANGE]};
    }
}
