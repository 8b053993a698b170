import java.util.Random;
import java.util.stream.IntStream;

/** The CRC-32 of each slice of a byte array, by table. size = slices. */
public class Crc32 {
    public static final int CPU_SIZE = 1 << 17;
    public static final int GPU_SIZE = 1 << 20;

    static final int[] TABLE = new int[256];

    static {
        for (int i = 0; i < 256; i++) {
            int remainder = i;
            for (int bit = 0; bit < 8; bit++) {
                remainder = (remainder & 1) != 0 ? 0xedb88320 ^ (remainder >>> 1) : remainder >>> 1;
            }
            TABLE[i] = remainder;
        }
    }

    public static void run(byte[] data, int[] checksums, int sliceLength, int gid) {
        int start = gid * sliceLength;
        int crc = ~0;
        for (int i = start; i < start + sliceLength; i++) {
            crc = TABLE[(crc ^ data[i]) & 0xff] ^ (crc >>> 8);
        }
        checksums[gid] = ~crc;
    }

    public static int range(int size) {
        return size;
    }

    public static Object[] args(int size) {
        int sliceLength = 600;
        Random random = new Random(15);
        byte[] data = new byte[size * sliceLength];
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) random.nextInt(256);
        }
        return new Object[] {data, new int[size], sliceLength};
    }

    public static void parallel(Object[] a, int n) {
        byte[] data = (byte[]) a[0];
        int[] checksums = (int[]) a[1];
        int sliceLength = (Integer) a[2];
        IntStream.range(0, n).parallel().forEach(gid -> run(data, checksums, sliceLength, gid));
    }
}
