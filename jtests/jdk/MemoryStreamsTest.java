// The streams of java.io that work on memory.
package jtests.jdk;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.UUID;
import jtests.support.ArgumentsTester;

public class MemoryStreamsTest extends ArgumentsTester {
    private static final int RANGE = 6;

    public static void run(long[] out, int gid) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream data = new DataOutputStream(bytes);
            data.writeInt(gid * 1001);
            data.writeUTF("caf\u00e9 " + gid);
            data.writeDouble(gid / 8.0);
            DataInputStream input = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            out[3 * gid] = input.readInt() + input.readUTF().hashCode() + input.readLong();
            input.readShort();
        } catch (IOException error) {
            out[3 * gid + 1] = error.getClass().getName().hashCode();
        }
        out[3 * gid + 2] = new UUID(gid, -gid).toString().hashCode();
    }

    @Override
    public void runTest() {
        check(RANGE, new Object[] {new long[3 * RANGE]});
    }
}
