// VarHandles for fields of each width, array elements and views of bytes.
package jtests.jdk;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import jtests.support.ArgumentsTester;

public class HandledVariablesTest extends ArgumentsTester {
    private static final int RANGE = 12;

    static class Cell {
        static int shared = 7;
        byte small;
        float real;
        String text;
    }

    static final VarHandle SHARED, SMALL, REAL, TEXT;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);
    static final VarHandle BIG_INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LITTLE_DOUBLE =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            SHARED = lookup.findStaticVarHandle(Cell.class, "shared", int.class);
            SMALL = lookup.findVarHandle(Cell.class, "small", byte.class);
            REAL = lookup.findVarHandle(Cell.class, "real", float.class);
            TEXT = lookup.findVarHandle(Cell.class, "text", String.class);
            SHARED.getAndAdd(1);
        } catch (ReflectiveOperationException error) {
            throw new AssertionError(error);
        }
    }

    public static void run(long[] out, int gid) {
        Cell cell = new Cell();
        SMALL.getAndAdd(cell, (byte) (30 * gid));
        REAL.compareAndSet(cell, 0f, gid);
        TEXT.setRelease(cell, "abc");
        out[4 * gid] = (long) SHARED.getVolatile() + cell.small + (long) (double) REAL.getAndAdd(cell, 0.5f);
        out[4 * gid + 1] = ((String) TEXT.compareAndExchange(cell, "abc", null)).length()
                + (cell.text == null ? 10 : 0);
        long[] longs = {6, 12};
        out[4 * gid + 2] = (long) ELEMENT.getAndBitwiseXor(longs, gid % 2, gid) + longs[0] * 100;
        byte[] bytes = new byte[16];
        LITTLE_DOUBLE.set(bytes, gid % 8, gid / 3.0);
        out[4 * gid + 3] = (int) BIG_INT.get(bytes, gid);
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
