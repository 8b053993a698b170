// aastore checks the run-time element type, after the bounds check; the message names the value's class.
package jtests.objects;

import jtests.support.ArgumentsTester;

public class ArrayStoreCheckTest extends ArgumentsTester {
    public static final int RANGE = 80;

    static class Fruit {}

    static final class Apple extends Fruit {}

    public static void run(int[] out, int gid) {
        Object[][] arrays = {new Object[1], new Fruit[1], new Apple[1], new int[1][]};
        Object[] values = {null, new Apple(), new Fruit(), out};
        Object[] array = arrays[gid & 3];
        Object value = values[gid >> 2 & 3];
        try {
            array[gid >> 4 & 1] = value;
            out[gid] = array[0] == value ? 1 : 2;
        } catch (ArrayStoreException e) {
            out[gid] = 3;
        } catch (ArrayIndexOutOfBoundsException e) {
            out[gid] = 4;
        }
        if (gid >= 72) array[0] = value;
        out[gid] += 10;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new int[RANGE]};
    }
}
