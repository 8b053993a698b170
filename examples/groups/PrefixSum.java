import graal_py.api.Atomic;
import graal_py.api.Range;
import graal_py.api.Work;
import java.util.Arrays;
import java.util.Random;

/**
 * Gives each element the sum of those up to it. The length must be a multiple of 2,048, which is the
 * part that a group of 256 work-items takes. Groups cannot wait for one another, so there are three
 * launches: for the total of each part, for the sum before each part, and for the sums within them.
 */
public class PrefixSum {
    static final int GROUP = 256;
    static final int EACH = 8; // The elements of a work-item.
    static final int PART = GROUP * EACH;

    static void total(int[] in, int[] totals, int id) {
        int first = Work.groupId(0) * PART + Work.localId(0), sum = 0;
        for (int i = 0; i < EACH; i++) {
            sum += in[first + i * GROUP];
        }
        sum = sumUpToLane(sum);
        if (Work.laneId() == Work.laneCount() - 1) {
            Atomic.getAndAdd(totals, Work.groupId(0), sum);
        }
    }

    /** Replaces each total by the sum of those before it. This is for a single group. */
    static void accumulate(int[] totals, int id) {
        int each = (totals.length + GROUP - 1) / GROUP, end = Math.min(totals.length, (id + 1) * each), own = 0;
        for (int i = id * each; i < end; i++) {
            own += totals[i];
        }
        int upToHere = sumUpToLane(own);
        int sum = sumBeforeWavefront(upToHere) + upToHere - own;
        for (int i = id * each; i < end; i++) {
            int total = totals[i];
            totals[i] = sum;
            sum += total;
        }
    }

    /** Each wavefront takes EACH consecutive rows, which are as long as it is. */
    static void run(int[] in, int[] before, int[] out, int id) {
        int lanes = Work.laneCount(), carry = 0;
        int first = Work.groupId(0) * PART + Work.localId(0) / lanes * lanes * EACH + Work.laneId();
        int[] sums = new int[EACH];
        for (int i = 0; i < EACH; i++) {
            sums[i] = in[first + i * lanes];
        }
        for (int i = 0; i < EACH; i++) {
            sums[i] = carry + sumUpToLane(sums[i]);
            carry = Work.shuffle(sums[i], lanes - 1);
        }
        int start = before[Work.groupId(0)] + sumBeforeWavefront(carry);
        for (int i = 0; i < EACH; i++) {
            out[first + i * lanes] = start + sums[i];
        }
    }

    /** Adds up the values of this lane and those below it. */
    static int sumUpToLane(int value) {
        for (int distance = 1; distance < Work.laneCount(); distance *= 2) {
            int lower = Work.shuffle(value, Work.laneId() - distance);
            value += Work.laneId() >= distance ? lower : 0;
        }
        return value;
    }

    /** Adds up the values that the last lanes of the group's earlier wavefronts have. */
    static int sumBeforeWavefront(int value) {
        int[] totals = Work.groupInts(GROUP / Work.laneCount());
        int wavefront = Work.localId(0) / Work.laneCount(), sum = 0;
        if (Work.laneId() == Work.laneCount() - 1) {
            totals[wavefront] = value;
        }
        Work.barrier();
        for (int i = 0; i < totals.length; i++) {
            sum += i < wavefront ? totals[i] : 0;
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] in = new Random(1).ints(3 * PART).toArray(), out = new int[in.length], plain = in.clone();
        int[] totals = new int[in.length / PART];
        Range parts = Range.of(in.length / EACH).group(GROUP);
        parts.forEach(id -> total(in, totals, id));
        Range.of(GROUP).group(GROUP).forEach(id -> accumulate(totals, id));
        parts.forEach(id -> run(in, totals, out, id));
        for (int i = 1; i < plain.length; i++) {
            plain[i] += plain[i - 1];
        }
        System.out.println("equal to plain loops: " + Arrays.equals(out, plain));
    }
}
