// A heap ByteBuffer in both byte orders, unaligned, and through a view.
package jtests.jdk;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import jtests.support.ArgumentsTester;

public class PackedRecordsTest extends ArgumentsTester {
    private static final int RANGE = 12;

    public static void run(long[] out, int gid) {
        ByteBuffer buffer = ByteBuffer.allocate(48);
        buffer.order(gid % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        buffer.put((byte) gid).putInt(gid * 0x01020304).putDouble(gid / 3.0).putShort((short) -gid);
        buffer.asIntBuffer().put(new int[] {1, gid, 3, 4, 5, 6, 7, 8});
        buffer.position(40).flip();
        out[4 * gid] = Arrays.hashCode(buffer.array());
        out[4 * gid + 1] = buffer.getLong(gid) + buffer.slice(3, 9).getChar();
        out[4 * gid + 2] = buffer.duplicate().compact().hashCode();
        out[4 * gid + 3] = buffer.position(4 * gid % 41).getInt();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[4 * RANGE]});
    }
}
