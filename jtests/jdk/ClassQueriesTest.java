// What a Class can tell without reflection, and arrays made from one.
package jtests.jdk;

import java.lang.reflect.Array;
import java.time.DayOfWeek;
import jtests.support.ArgumentsTester;

public class ClassQueriesTest extends ArgumentsTester {
    private static final int RANGE = 6;

    interface Shape {}

    record Dot(int x) implements Shape {}

    public static void run(long[] out, int gid) {
        Object[] samples = {new Dot(1), "text", new int[2][1], 2.5, new Shape() {}, DayOfWeek.MONDAY};
        Class<?> type = samples[gid].getClass();
        out[7 * gid] = (type.getName() + type.getSimpleName() + type.getCanonicalName() + type).hashCode();
        out[7 * gid + 1] = (type.isArray() ? 1 : 0) + (type.isRecord() ? 2 : 0) + (type.isEnum() ? 4 : 0);
        out[7 * gid + 2] = (Shape.class.isInstance(samples[gid]) ? 1 : 0)
                + (Number.class.isAssignableFrom(type) ? 2 : 0);
        out[7 * gid + 3] = type.getSuperclass().getTypeName().hashCode() + int.class.getName().length();
        out[7 * gid + 4] = Array.getLength(Array.newInstance(Dot.class, gid));
        out[7 * gid + 5] = ((double[][]) Array.newInstance(double.class, 2, gid))[1].length;
        out[7 * gid + 6] = Shape.class.cast(gid < 5 ? samples[0] : samples[1]) == samples[0] ? 1 : 0;
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[7 * RANGE]});
    }
}
