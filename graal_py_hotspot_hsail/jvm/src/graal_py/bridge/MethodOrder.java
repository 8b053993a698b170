package graal_py.bridge;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Sorts the methods of a class file. HotSpot gives them out in the order of their names' addresses,
 * which changes from run to run, and the same class would then miss the cache.
 */
final class MethodOrder {
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6;
    /** The size of each other kind of constant, by its tag (JVMS 4.4). */
    private static final int[] CONSTANT_SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int MAGIC_AND_VERSION = 8;
    /** A class and a member each have their flags and two indices of constants. */
    private static final int FLAGS_AND_NAMES = 6;

    private MethodOrder() {}

    static byte[] sorted(byte[] file) {
        ByteBuffer in = ByteBuffer.wrap(file).position(MAGIC_AND_VERSION);
        for (int left = in.getChar() - 1; left > 0; left--) {
            int tag = in.get();
            skip(in, tag == UTF8 ? in.getChar() : CONSTANT_SIZES[tag]);
            left -= tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        skip(in, FLAGS_AND_NAMES);
        skip(in, Character.BYTES * in.getChar()); // The interfaces.
        readMembers(in); // The fields.
        ByteBuffer out = ByteBuffer.wrap(file.clone()).position(in.position() + Character.BYTES);
        ByteBuffer[] methods = readMembers(in);
        Arrays.sort(methods);
        for (ByteBuffer method : methods) {
            out.put(method);
        }
        return out.array();
    }

    private static ByteBuffer[] readMembers(ByteBuffer in) {
        ByteBuffer[] members = new ByteBuffer[in.getChar()];
        for (int index = 0; index < members.length; index++) {
            int start = in.position();
            skip(in, FLAGS_AND_NAMES);
            for (int attributes = in.getChar(); attributes > 0; attributes--) {
                skip(in, Character.BYTES);
                skip(in, in.getInt());
            }
            members[index] = in.slice(start, in.position() - start);
        }
        return members;
    }

    private static void skip(ByteBuffer in, int bytes) {
        in.position(in.position() + bytes);
    }
}
