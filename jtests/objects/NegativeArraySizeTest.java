// A negative length throws for every kind of array, even an unused one or an inner dimension of none.
package jtests.objects;

import static jtests.support.Inputs.intsIn;
import static jtests.support.Inputs.startingWith;

import jtests.support.ArgumentsTester;

public class NegativeArraySizeTest extends ArgumentsTester {
    public static final int RANGE = 100;

    public static void run(int[] sizes, int[] out, int gid) {
        int n = sizes[gid], caught = 0;
        try {
            byte[] unused = new byte[n];
        } catch (NegativeArraySizeException e) {
            caught |= 1;
        }
        try {
            caught += 8 * new Object[n].length;
        } catch (NegativeArraySizeException e) {
            caught |= 2;
        }
        try {
            caught += new int[0][n].length;
        } catch (NegativeArraySizeException e) {
            caught |= 4;
        }
        out[gid] = caught;
        out[gid] += 1000 * new double[n].length;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {
                startingWith(intsIn(RANGE, -3, 9, 1), 0, 1, 5, -7, Integer.MIN_VALUE, -1), new int[RANGE]};
    }
}
