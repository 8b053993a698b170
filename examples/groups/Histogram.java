import graal_py.api.Atomic;
import graal_py.api.Range;
import graal_py.api.Work;
import java.util.Arrays;
import java.util.Random;

/**
 * Counts how often each value of a byte occurs. The length must be a multiple of 65,536. A group of 256
 * work-items counts so many bytes in group memory, and then adds its counts to those of the others.
 */
public class Histogram {
    static final int BINS = 256; // A group has a work-item for each.
    static final int EACH = 256; // The bytes of a work-item.

    static void run(byte[] data, int[] counts, int id) {
        int[] own = Work.groupInts(BINS);
        int bin = Work.localId(0), lanes = Work.laneCount(); // Each wavefront reads one run of bytes.
        int first = Work.groupId(0) * BINS * EACH + bin / lanes * lanes * EACH + Work.laneId();
        for (int i = 0; i < EACH; i++) {
            Atomic.getAndAdd(own, data[first + i * lanes] & 0xff, 1);
        }
        Work.barrier();
        Atomic.getAndAdd(counts, bin, own[bin]);
    }

    public static void main(String[] args) {
        byte[] data = new byte[2 * BINS * EACH];
        new Random(1).nextBytes(data);
        int[] counts = new int[BINS], plain = new int[BINS];
        Range.of(data.length / EACH).group(BINS).forEach(id -> run(data, counts, id));
        for (byte value : data) {
            plain[value & 0xff]++;
        }
        System.out.println("equal to plain loops: " + Arrays.equals(counts, plain));
    }
}
