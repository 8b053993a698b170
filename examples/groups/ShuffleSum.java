import graal_py.api.Atomic;
import graal_py.api.Range;
import graal_py.api.Work;
import java.util.Random;

/**
 * Adds up an array whose length is a multiple of 8,192. Each work-item adds some elements, the lanes
 * of a wavefront add their sums by shuffles, and each group of 256 makes one addition to the total.
 */
public class ShuffleSum {
    static final int GROUP = 256;
    static final int EACH = 32; // The elements of a work-item.

    static void run(int[] values, int[] total, int id) {
        int[] ofGroup = Work.groupInts(1);
        int first = Work.groupId(0) * GROUP * EACH + Work.localId(0), sum = 0;
        for (int i = 0; i < EACH; i++) {
            sum += values[first + i * GROUP];
        }
        for (int distance = Work.laneCount() / 2; distance > 0; distance /= 2) {
            sum += Work.shuffle(sum, Work.laneId() ^ distance);
        }
        if (Work.laneId() == 0) {
            Atomic.getAndAdd(ofGroup, 0, sum);
        }
        Work.barrier();
        if (Work.localId(0) == 0) {
            Atomic.getAndAdd(total, 0, ofGroup[0]);
        }
    }

    public static void main(String[] args) {
        int[] values = new Random(1).ints(3 * GROUP * EACH).toArray(), total = new int[1];
        Range.of(values.length / EACH).group(GROUP).forEach(id -> run(values, total, id));
        int plain = 0;
        for (int value : values) {
            plain += value;
        }
        System.out.println("equal to plain loops: " + (total[0] == plain));
    }
}
