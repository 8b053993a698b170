// checkcast lets null and subclasses through and throws ClassCastException otherwise.
package jtests.objects;

import java.util.Random;
import jtests.support.ArgumentsTester;

public class FailedCastTest extends ArgumentsTester {
    public static final int RANGE = 90;

    static class Animal {
        int legs = 4;
    }

    static class Bird extends Animal {
        int wings = 2;
    }

    static final class Owl extends Bird {}

    public static void run(int[] kinds, int[] out, int gid) {
        int kind = kinds[gid];
        Object o = kind == 0 ? null
                : kind == 1  ? new Bird()
                : kind == 2  ? new Owl()
                : kind == 3  ? new Animal()
                             : kinds;
        out[gid] = -1;
        Animal animal = (Animal) o;
        out[gid] = animal == null ? 0 : animal.legs;
        Bird bird = (Bird) animal;
        out[gid] += bird == null ? 10 : 10 * bird.wings;
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {leadInts(intsIn(RANGE, 0, 5, 1), 0, 1, 2, 2, 1, 0, 3, 4), new int[RANGE]};
    }

    private static int[] intsIn(int n, int low, int high, long seed) {
        Random random = new Random(seed);
        int[] values = new int[n];
        for (int i = 0; i < n; i++) values[i] = low + random.nextInt(high - low);
        return values;
    }

    // Overwrites the start of values with hand-picked ones.
    private static int[] leadInts(int[] values, int... picked) {
        System.arraycopy(picked, 0, values, 0, picked.length);
        return values;
    }
}
