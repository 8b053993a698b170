// A switch over a sealed type with record patterns, guards and a null case.
package jtests.newer;

import jtests.support.ArgumentsTester;

public class PatternSwitchTest extends ArgumentsTester {
    public static final int RANGE = 90;
    public static final int MIN_JDK = 21;

    sealed interface Shape permits Circle, Box, Pair {}

    record Circle(double radius) implements Shape {}

    record Box(int width, int height) implements Shape {}

    record Pair(Shape left, Shape right) implements Shape {}

    static double area(Shape shape) {
        return switch (shape) {
            case null -> -1;
            case Circle c when c.radius() > 40 -> 0;
            case Circle c -> 3 * c.radius() * c.radius();
            case Box(int w, int h) -> w * h;
            case Pair(Box(int w, int h), Shape right) when w == h -> 0.5 + area(right);
            case Pair(Shape left, Shape right) -> area(left) + area(right);
        };
    }

    public static void run(double[] out, int gid) {
        Shape[] all = {null, new Circle(gid), new Box(gid % 4, 2), null, null};
        all[3] = new Pair(all[2], all[1]);
        all[4] = new Pair(all[3], null);
        out[gid] = area(all[gid % 5]);
    }

    @Override
    public void runTest() {
        check(RANGE, args());
    }

    public static Object[] args() {
        return new Object[] {new double[RANGE]};
    }
}
