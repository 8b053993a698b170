// checkcast lets null and subclasses through and throws ClassCastException otherwise.
package jtests.objects;

import static jtests.support.Inputs.intsIn;
import static jtests.support.Inputs.startingWith;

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
        return new Object[] {startingWith(intsIn(RANGE, 0, 5, 1), 0, 1, 2, 2, 1, 0, 3, 4), new int[RANGE]};
    }
}
