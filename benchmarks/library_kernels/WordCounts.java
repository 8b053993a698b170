import java.util.TreeMap;

/** Splits a constant string and counts its words in a TreeMap. */
public class WordCounts {
    public static void run(int[] out, int gid) {
        TreeMap<String, Integer> counts = new TreeMap<>();
        for (String word : "a b a c".split(" "))
            counts.merge(word, 1, Integer::sum);
        out[gid] = counts.get("a") * 10 + counts.size();
    }
}
