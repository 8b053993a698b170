import java.util.HashMap;
import java.util.Map;

/** Counts remainders in a HashMap. */
public class HashedCounts {
    public static void run(int[] out, int gid) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < 40; i++)
            counts.merge(i * gid % 17, 1, Integer::sum);
        for (Map.Entry<Integer, Integer> entry : counts.entrySet())
            out[gid] += entry.getKey() * entry.getValue();
    }
}
